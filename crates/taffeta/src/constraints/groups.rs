//! Which cloths are sewn together, and what hangs from each. A cloth gets the stiffness for its
//! loads, and another cloth's weight is one.

/// What decides how a cloth hangs.
#[derive(Clone, Copy)]
pub(crate) struct Hanging {
    /// In kg.
    pub mass: f64,
    pub is_pinned: bool,
    /// Where it starts, in m.
    pub top: f32,
}

/// For each cloth, by its place.
pub(crate) struct Groups {
    /// The first cloth that it is sewn to, however indirectly, or itself.
    pub first: Vec<usize>,
    /// The mass of those that hang from it, in kg.
    pub borne: Vec<f64>,
}

impl Groups {
    /// A group hangs from its pinned cloths, or else from its highest, as a dress does from a bodice.
    pub fn new(cloths: &[Hanging], seams: impl Iterator<Item = [usize; 2]>) -> Self {
        let mut neighbours = vec![Vec::new(); cloths.len()];
        for (a, b) in seams.flat_map(|[a, b]| [(a, b), (b, a)]) {
            if a != b && !neighbours[a].contains(&b) {
                neighbours[a].push(b);
            }
        }
        let mut groups =
            Self { first: vec![usize::MAX; cloths.len()], borne: vec![0.0; cloths.len()] };
        let mut depths = vec![usize::MAX; cloths.len()];
        for first in 0..cloths.len() {
            if groups.first[first] != usize::MAX {
                continue;
            }
            let group = spread(&neighbours, vec![first], &mut groups.first, first, 0);
            let mut roots =
                Vec::from_iter(group.iter().copied().filter(|&it| cloths[it].is_pinned));
            if roots.is_empty() {
                roots.extend(
                    group.iter().max_by(|&&a, &&b| cloths[a].top.total_cmp(&cloths[b].top)),
                );
            }
            let whole: f64 = group.iter().map(|&cloth| cloths[cloth].mass).sum();
            for &cloth in spread(&neighbours, roots, &mut depths, 0, 1).iter().rev() {
                let lower = neighbours[cloth].iter().filter(|&&it| depths[it] > depths[cloth]);
                let borne: f64 = lower.map(|&it| cloths[it].mass + groups.borne[it]).sum();
                groups.borne[cloth] = borne.min(whole - cloths[cloth].mass).max(0.0);
            }
        }
        groups
    }
}

/// Searches breadth first, and returns the cloths in that order. The seeds get a mark, and each cloth
/// that has none gets that of the one before it, plus a step.
fn spread(
    neighbours: &[Vec<usize>],
    mut found: Vec<usize>,
    marks: &mut [usize],
    mark: usize,
    step: usize,
) -> Vec<usize> {
    found.iter().for_each(|&seed| marks[seed] = mark);
    let mut next = 0;
    while let Some(&cloth) = found.get(next) {
        for &other in &neighbours[cloth] {
            if marks[other] == usize::MAX {
                marks[other] = marks[cloth] + step;
                found.push(other);
            }
        }
        next += 1;
    }
    found
}

#[test]
fn cloth_bears_what_is_further_from_the_pins_or_the_top() {
    let cloth = |mass, is_pinned, top| Hanging { mass, is_pinned, top };
    let chain = [cloth(1.0, false, 3.0), cloth(2.0, false, 2.0), cloth(4.0, true, 1.0)];
    let loose = [cloth(8.0, false, 0.0), cloth(16.0, false, 1.0), cloth(32.0, false, 9.0)];
    let seams = [[0, 1], [2, 1], [1, 2], [3, 4], [5, 5]];
    let groups = Groups::new(&[chain, loose].concat(), seams.into_iter());
    assert_eq!(groups.first, [0, 0, 0, 3, 3, 5]);
    assert_eq!(groups.borne, [0.0, 1.0, 3.0, 0.0, 8.0, 0.0]);
}
