import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ACCESS_KEY, client, syncKey } from "./client.mjs";
import { onEachStore } from "./stores.mjs";

const LIST = "GET /api/sync/pictures";
const [GET, PUT, DELETE] = ["GET", "PUT", "DELETE"].map(
  (method) => (name) => `${method} /api/sync/pictures/${name}`,
);

onEachStore("synced pictures", (world, store) => {
  async function newSpace(relay = world.relay) {
    const key = syncKey();
    const device = client(relay, ACCESS_KEY, key);
    const shelf = `pictures:${createHash("sha256").update(key["x-sync-key"]).digest("hex")}`;
    return { device, key, shelf, token: (await device.ok("GET /api/sync")).token };
  }

  test("they are stored, replaced, listed and deleted, and records know nothing of it", async () => {
    const { device, token } = await newSpace();
    assert.deepEqual(await device.ok(LIST), { names: [] });
    await device.ok(DELETE("a"));
    for (const [name, data] of Object.entries({ b: "one", a: "two" })) await device.ok(PUT(name), { data });
    await device.ok(PUT("b"), { data: "three" });
    assert.deepEqual(await device.ok("GET /api/sync"), { token, reset: false, more: false, records: [] });
    await device.ok("POST /api/sync", { after: token, records: [{ id: "b", seq: 0, data: "record" }] });
    await world.relay.restart();
    assert.deepEqual(await device.ok(LIST), { names: ["a", "b"] });
    assert.deepEqual(await device.ok(GET("b")), { data: "three" });
    for (let n = 0; n < 2; n++) await device.ok(DELETE("b"));
    await device.refused("404 not_found", GET("b"));
    assert.deepEqual(await device.ok(LIST), { names: ["a"] });
  });

  test("they need a credential and their space's key", async () => {
    const { device, key } = await newSpace();
    await device.ok(PUT("a"), { data: "x" });
    for (const [route, body] of [[LIST], [GET("a")], [PUT("a"), { data: "y" }], [DELETE("a")]]) {
      await client(world.relay, undefined, key).refused("401 unauthorized", route, body);
      await client(world.relay, ACCESS_KEY).refused("400 bad_request", route, body);
    }
    const { device: stranger } = await newSpace();
    await stranger.refused("404 not_found", GET("a"));
    await stranger.ok(DELETE("a"));
    assert.deepEqual(await device.ok(GET("a")), { data: "x" });
  });

  test("a bad name, no data or too much is refused", async () => {
    const { device } = await newSpace();
    await device.refused("400 bad_request", PUT("a.b"), { data: "x" });
    await device.refused("400 bad_request", PUT("a"), { data: "" });
    await device.refused("413 too_large", PUT("a"), { data: "x".repeat((2 << 20) + 1) });
    await device.ok(PUT("a"), { data: "x".repeat(2 << 20) });
  });

  // Redis lets a test pretend that a gigabyte has been stored.
  if (store === "Redis") {
    test("a full space takes another only once one is deleted", async () => {
      const { device, shelf } = await newSpace();
      await device.ok(PUT("a"), { data: "x" });
      await world.redis.send(["HSET", `wengu:${shelf}:head`, "bytes", String(1 << 30)]);
      assert.match(
        (await device.refused("413 full", PUT("b"), { data: "x" })).body.error.message,
        /1024 MiB/,
      );
      await device.ok(DELETE("a"));
      await device.ok(PUT("b"), { data: "x" });
    });
  }

  test("they are erased with their space, and a late one does not bring it back", async () => {
    const { device, shelf } = await newSpace();
    await device.ok(PUT("a"), { data: "x" });
    await device.ok("DELETE /api/sync");
    await device.refused("404 not_found", PUT("late"), { data: "x" });
    if (world.redis) assert.match(await world.redis.send(["KEYS", `wengu:${shelf}:*`]), /^\*0/);
    await device.ok("GET /api/sync");
    assert.deepEqual(await device.ok(LIST), { names: [] });
  });

  test("they last while their space is used, and expire with it", async (t) => {
    const relay = await world.relayWith(t, ["--keep-days", String(4 / 86_400)]);
    const [pulled, pushed, idle] = [await newSpace(relay), await newSpace(relay), await newSpace(relay)];
    for (const { device } of [pulled, pushed, idle]) await device.ok(PUT("a"), { data: "x" });
    for (let n = 0; n < 10; n++) {
      await sleep(500);
      await pulled.device.ok("GET /api/sync");
      await pushed.device.ok("POST /api/sync", {
        after: pushed.token,
        records: [{ id: `r${n}`, seq: 0, data: "x" }],
      });
    }
    for (const { device } of [pulled, pushed]) assert.deepEqual(await device.ok(LIST), { names: ["a"] });
    await idle.device.ok("GET /api/sync");
    assert.deepEqual(await idle.device.ok(LIST), { names: [] });
  });
});
