// Spaced review by FSRS. Nothing but the reviews is stored: each card is replayed from them.

import { type Card, createEmptyCard, fsrs, type Grade, Rating } from "ts-fsrs";

interface Review {
  time: number;
  rating: Grade;
}

const GRADES: Grade[] = [Rating.Again, Rating.Hard, Rating.Good, Rating.Easy];

// Intervals in whole days, and the same on every device.
const scheduler = fsrs({ enable_short_term: false, enable_fuzz: false });

/** Noon of the day on which a mistake is due. */
export function due(made: number, reviews: Review[]): number {
  const { due } = replay(made, reviews).card;
  return new Date(due.getUTCFullYear(), due.getUTCMonth(), due.getUTCDate(), 12).getTime();
}

/** The days until the next review, for each rating that could be given now. */
export function intervals(made: number, reviews: Review[], now: number): Uint32Array {
  const { card, latest } = replay(made, reviews);
  const outcomes = scheduler.repeat(card, Math.max(latest, day(now)));
  return Uint32Array.from(GRADES, (grade) => outcomes[grade].card.scheduled_days);
}

/** The scheduler counts UTC's days, so it is given the student's date as if it were UTC's. */
function day(time: number): number {
  const date = new Date(time);
  return Date.UTC(date.getFullYear(), date.getMonth(), date.getDate());
}

/** Making the mistake was the first failed review. Clocks differ, so time is never let run backwards. */
function replay(made: number, reviews: Review[]): { card: Card; latest: number } {
  let latest = day(made);
  let { card } = scheduler.next(createEmptyCard(latest), latest, Rating.Again);
  for (const { time, rating } of reviews) {
    latest = Math.max(latest, day(time));
    card = scheduler.next(card, latest, rating).card;
  }
  return { card, latest };
}
