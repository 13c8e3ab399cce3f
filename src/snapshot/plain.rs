//! How the crate's plain data types are packed. The state's own types say so where they are declared.

use super::{pack_fields, pack_variants};
use crate::{
    Author, Caps, Day, EdgeKind, Label, Mistake, MistakeState, Moment, Origin, Place, Review, Role, Span,
    Status, UnitKind,
};

pack_fields!(Caps { profile, task, document });
pack_fields!(Day { 0 });
pack_fields!(Mistake { question, claim, correction, claim_turn, state, corrected, reviews });
pack_fields!(Moment { ms, offset });
pack_fields!(Place { record, span });
pack_fields!(Review { time, rating });
pack_fields!(Span { start, end });

pack_variants!(Author { Rule, Model, Student });
pack_variants!(EdgeKind { HasMemory, RefersTo, DefinedAs, CorrectedTo, ExtendedBy });
pack_variants!(Label { High, Neutral, Low });
pack_variants!(MistakeState { Open, Recurred, Resolved, Disputed });
pack_variants!(Origin { Guided, Discovered });
pack_variants!(Role { User, Assistant });
pack_variants!(Status { Active, Superseded, Archived });
pack_variants!(UnitKind {
    UserContext,
    UserProfile,
    UserPreference,
    InstructionContext,
    ConceptDefinition,
    ErrorCorrection,
    TaskState,
    DocSummary
});
