//! What each signal adds to a passage's log-odds, as `./dev bench engine fit` wrote it.

#[rustfmt::skip]
pub(super) const FITTED: super::signals::Signals = [
    -7.64, // constant
    -0.37, // own words
     0.72, // own words, if the question matches well
     0.60, // share of the question covered
     1.61, // size of the question
     1.09, // whole turn
    -3.33, // rank by the first guess
     1.08, // surroundings
     0.70, // surroundings, as a share of the question
     1.44, // passage before, if it asks
     0.51, // two before
    -0.36, // two after
     0.45, // session
     0.46, // day
     0.61, // start of the session
     2.03, // said by the speaker named
    -0.65, // said by another
     2.65, // said by the user
     1.87, // said by the tutor, who is asked about
    -2.05, // a date is asked for
     2.38, // said near the date
     0.21, // speaks of the date
     0.59, // narrowness of the date, if it fits
     0.57, // dated, for a when
     0.09, // dated
     0.41, // shares terms with the best
     0.97, // length
    -2.43, // length of the turn
    -0.54, // asks
     0.15, // numbered, for an amount
     0.45, // an amount is asked for
     0.37, // novelty
     0.24, // news, if the question matches little
     0.61, // has a name, for a who or a where
];
