// Spaced review by FSRS. Nothing but the reviews is stored: each card is replayed from them.

import { createEmptyCard, fsrs, type Grade, Rating } from "ts-fsrs";

interface History {
  made: number;
  reviews: { time: number; rating: Grade }[];
}

const GRADES: Grade[] = [Rating.Again, Rating.Hard, Rating.Good, Rating.Easy];

// Intervals in whole days, and the same on every device.
const scheduler = fsrs({ enable_short_term: false, enable_fuzz: false });

export function schedule(histories: History[]): { due: number; days: number[] }[] {
  return histories.map(({ made, reviews }) => {
    // Making the mistake was the first failed review. Clocks differ, so time is never let run backwards.
    let latest = made;
    let { card } = scheduler.next(createEmptyCard(made), made, Rating.Again);
    for (const { time, rating } of reviews) {
      latest = Math.max(latest, time);
      card = scheduler.next(card, latest, rating).card;
    }
    const outcomes = scheduler.repeat(card, Math.max(latest, Date.now()));
    // Due from the start of its day, so that an evening's mistake is there the next morning.
    const due = new Date(card.due).setHours(0, 0, 0, 0);
    return { due, days: GRADES.map((grade) => outcomes[grade].card.scheduled_days) };
  });
}
