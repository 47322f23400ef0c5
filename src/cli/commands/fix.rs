//! `stress fix`: a search, and then a hunt for one edit that makes the solution pass.

use std::time::Instant;

use anyhow::Result;

use super::testing::{order_and_request, refuse_watch, test};
use crate::cli::args::SearchArgs;
use crate::events::Events;
use crate::fix::{Repair, Task};
use crate::session::Evidence;

/// Returns the evidence of the first search. `repair` is set if that has found a failure.
pub fn run(
    args: &SearchArgs,
    applies: bool,
    repair: &mut Option<Repair>,
    events: &Events,
) -> Result<Evidence> {
    refuse_watch(args)?;
    let (start, (order, request)) = (Instant::now(), order_and_request(args, events)?);
    test(&request, &args.test, events, |definition, harness, place| {
        let mut evidence = harness.search(&order, place)?;
        let (request, is_strict) = (&request, args.test.problem.strict);
        let task = Task { definition, request, order, place, is_strict, start, events };
        *repair = task.repair(harness, &mut evidence)?;
        if let (true, Some(Repair { fix: Some(fix), .. })) = (applies, repair) {
            evidence.errors.extend(fix.apply().err().map(|error| format!("{error:#}")));
        }
        Ok(evidence)
    })
}
