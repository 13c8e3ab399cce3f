// The engine knows no time zones: each time reaches it with the offset that held at that time.

import * as check from "./check.js";

const DAY = 86_400_000;

/** Minutes east of UTC at a time. */
export type Zone = (ms: number) => number;

/** The zone with an IANA name, or the host's. */
export function zone(name: string | undefined): Zone {
  if (name == null) return (ms) => -Math.round(new Date(ms).getTimezoneOffset());
  const format = formatter(name);
  const exact: Zone = (ms) => {
    const [, sign, hours = 0, minutes = 0] = /GMT(?:([+\-−])(\d+):(\d+))?/.exec(format.format(ms)) ?? [];
    return (sign === "+" ? 1 : -1) * (60 * +hours + +minutes);
  };

  // Intl takes longer than the rest of adding a turn, so it is asked only about each day's ends,
  // except on the days when the clocks change.
  const midnights = new Map<number, number>();
  const atMidnight = (day: number) => {
    const offset = midnights.get(day) ?? exact(day * DAY);
    midnights.set(day, offset);
    return offset;
  };
  return (ms) => {
    const day = Math.floor(ms / DAY);
    const offset = atMidnight(day);
    return offset === atMidnight(day + 1) ? offset : exact(ms);
  };
}

function formatter(name: string): Intl.DateTimeFormat {
  const timeZone = check.name("timeZone", name);
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  } catch {
    throw check.invalid("timeZone", 'an IANA name such as "Asia/Shanghai"', name);
  }
}
