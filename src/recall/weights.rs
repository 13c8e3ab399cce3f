//! What each signal adds to a passage's log-odds, as `./dev bench engine fit` wrote it.

#[rustfmt::skip]
pub(super) const FITTED: super::signals::Signals = [
    -8.33, // constant
    -0.18, // own score, against the best
     0.95, // share of the question covered
    -3.17, // rank by the first guess
    -0.21, // best own score, against the question
     1.74, // size of the question
     1.18, // surroundings, against the best
     0.76, // surroundings, against the question
     0.06, // passage before
     1.51, // passage before, if it asks
     0.06, // passage after
     0.48, // two before
    -0.36, // two after
     1.08, // whole turn
     0.61, // session
     0.49, // day
    -0.05, // best passage of the session
     0.84, // start of the session
     2.14, // said by the speaker named
    -0.92, // said by another
     2.66, // said by the user
     1.90, // said by the tutor, who is asked about
     0.24, // said on the date
     2.16, // said near the date
     0.16, // speaks of the date
    -2.08, // a date is asked for
     0.59, // narrowness of the date
     0.62, // dated, for a when
     0.32, // dated
     0.35, // shares terms with the best
    -0.15, // neighbours share terms with the best
     1.37, // length
    -2.32, // length of the turn
     0.21, // not the start of its turn
    -0.56, // asks
    -0.06, // answers
     0.12, // first person
     0.14, // numbered, for an amount
     0.64, // novelty
    -0.00, // acknowledgement
     0.43, // an amount is asked for
];
