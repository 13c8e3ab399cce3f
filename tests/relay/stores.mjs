// Runs one suite against each store.
import { after, before, describe } from "node:test";
import { startProvider } from "../support/provider.mjs";
import { startRedis, startRelay } from "../support/relay.mjs";
import { ACCESS_KEY } from "./client.mjs";

/** `suite` gets an object whose `relay`, `provider` and (on Redis) `redis` are running when its tests start. */
export function onEachStore(title, suite) {
  for (const name of ["SQLite", "Redis"]) {
    describe(`${title}, on ${name}`, { timeout: 300_000 }, () => {
      const world = {
        /** A relay with other flags, for the length of one test. */
        async relayWith(t, args) {
          const relay = await start(args);
          t.after(relay.stop);
          return relay;
        },
      };
      const start = (args) =>
        startRelay({ provider: world.provider, store: world.redis?.url, accessKey: ACCESS_KEY, args });
      before(async () => {
        world.provider = await startProvider();
        if (name === "Redis") world.redis = await startRedis();
        world.relay = await start([]);
      });
      after(() => Promise.all([world.relay?.stop(), world.redis?.stop(), world.provider.close()]));
      suite(world, name);
    });
  }
}
