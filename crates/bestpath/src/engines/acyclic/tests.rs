//! The sweep by rows against its plain twin.

use super::*;
use crate::Wrap;
use crate::engines::samples::Sample;
use crate::task::Task;
use crate::task::graph::Sources;
use crate::task::stencil::Stencil;

#[test]
fn every_instruction_set_finds_the_totals_links_and_end_of_the_plain_sweep() {
    let (mut rng, mut compared) = (fastrand::Rng::with_seed(1), 0);
    let sets = [
        "dtw",
        "seam",
        "ridge",
        "sweep",
        "U,L,R,UL",
        "U,D,L",
        "R,0:3,2:-5",
        "1:-8,1:8,3:0",
        "L,-2:1",
        "-1:-2,1:-2",
    ];
    for round in 0..1500 {
        let mut sample = Sample::new(&mut rng, sets[round % sets.len()], 40, true);
        let wrap = rng.choice([Wrap::None, Wrap::None, Wrap::Rows, Wrap::Cols]).unwrap();
        sample.rules = sample.rules.with_wrap(wrap).with_turn_cost(rng.choice([0.0, 0.0, 0.3]).unwrap());
        let prices = sample.prices();
        let Ok(task) = Task::new(sample.grid(&prices), &sample.rules) else { continue };
        let mut stencil = Stencil::new(&task, rng.bool()).unwrap();
        let Some(order @ Order::Rows(frame)) = Order::of(&stencil) else { continue };
        stencil.keep_runs_apart(frame);
        let graph = Graph::<f64>::new(&stencil, Sources::Places(&task.starts));
        let run = |isa| {
            let job = Acyclic {
                graph: &graph,
                order,
                ends: Some(&task.ends),
                keep: true,
                isa,
                options: &Options::new(),
            };
            let Swept { totals, links, end, .. } = job.sweep().unwrap();
            ((0..totals.packed.len()).map(|state| totals.get(state)).collect::<Vec<_>>(), links.codes, end)
        };
        let plain = run(Isa::Plain);
        for isa in Isa::all() {
            assert!(run(isa) == plain, "round {round}, {isa:?}, {:?}", sample.rules);
        }
        compared += 1;
    }
    assert!(compared > 700, "{compared}");
}
