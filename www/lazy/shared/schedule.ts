// Spaced review by FSRS. Nothing but the reviews is stored: each card is replayed from them.

import { type Card, createEmptyCard, fsrs, type Grade, Rating } from "ts-fsrs";

interface Review {
  time: number;
  rating: Grade;
}

const GRADES: Grade[] = [Rating.Again, Rating.Hard, Rating.Good, Rating.Easy];

// Intervals in whole days, and the same on every device.
const scheduler = fsrs({ enable_short_term: false, enable_fuzz: false });

/** A mistake is due from the start of its day, so that an evening's mistake is there the next morning. */
export function due(made: number, reviews: Review[]): number {
  return new Date(replay(made, reviews).card.due).setHours(0, 0, 0, 0);
}

/** The days until the next review, for each rating that could be given now. */
export function intervals(made: number, reviews: Review[], now: number): Uint32Array {
  const { card, latest } = replay(made, reviews);
  const outcomes = scheduler.repeat(card, Math.max(latest, now));
  return Uint32Array.from(GRADES, (grade) => outcomes[grade].card.scheduled_days);
}

/** Making the mistake was the first failed review. Clocks differ, so time is never let run backwards. */
function replay(made: number, reviews: Review[]): { card: Card; latest: number } {
  let latest = made;
  let { card } = scheduler.next(createEmptyCard(made), made, Rating.Again);
  for (const { time, rating } of reviews) {
    latest = Math.max(latest, time);
    card = scheduler.next(card, latest, rating).card;
  }
  return { card, latest };
}
