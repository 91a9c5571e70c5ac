//! The curves of a panel's edges, as lines through many points.

use std::f64::consts::TAU;

use glam::DVec2;

/// A whole circle then strays from its points' lines by under 0.008% of its radius.
const PIECES: u32 = 256;

fn sampled(point: impl Fn(f64) -> DVec2, [start, end]: [DVec2; 2]) -> Vec<DVec2> {
    let between = (1..PIECES).map(|piece| point(f64::from(piece) / f64::from(PIECES)));
    [start].into_iter().chain(between).chain([end]).collect()
}

pub fn bezier(ends @ [start, end]: [DVec2; 2], controls: &[DVec2]) -> Vec<DVec2> {
    let point = |share: f64| {
        let mut points = [&[start], controls, &[end]].concat();
        for count in (1..points.len()).rev() {
            (0..count).for_each(|at| points[at] = points[at].lerp(points[at + 1], share));
        }
        points[0]
    };
    sampled(point, ends)
}

/// As in SVG, where a radius that is too small for its ends grows until it fits.
pub fn arc(
    ends @ [start, end]: [DVec2; 2],
    radius: f64,
    is_large: bool,
    turns_left: bool,
) -> Vec<DVec2> {
    let chord = end - start;
    let height = (radius * radius - chord.length_squared() / 4.0).max(0.0).sqrt();
    let side = if turns_left == is_large { -1.0 } else { 1.0 };
    let centre = start.midpoint(end) + side * height * chord.perp().normalize();
    let leftward = (start - centre).angle_to(end - centre).rem_euclid(TAU);
    let turn = if turns_left { leftward } else { leftward - TAU };
    sampled(|share| centre + DVec2::from_angle(share * turn).rotate(start - centre), ends)
}

pub fn length(points: &[DVec2]) -> f64 {
    points.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
}

/// Where each of this many equally long pieces starts.
pub fn divided(points: &[DVec2], pieces: usize) -> Vec<DVec2> {
    let (spacing, mut behind) = (length(points) / pieces as f64, 0.0);
    let mut starts = vec![points[0]];
    for ends in points.windows(2) {
        let own = ends[0].distance(ends[1]);
        while starts.len() < pieces && starts.len() as f64 * spacing < behind + own {
            starts.push(ends[0].lerp(ends[1], (starts.len() as f64 * spacing - behind) / own));
        }
        behind += own;
    }
    starts
}

#[test]
fn an_arc_has_its_exact_length_and_bulges_away_from_its_turn() {
    let ends = [DVec2::ZERO, DVec2::new(2.0, 0.0)];
    for (radius, is_large, sixths) in [(2.0, false, 2.0), (2.0, true, 10.0), (0.5, false, 3.0)] {
        for (turns_left, side) in [(true, -1.0), (false, 1.0)] {
            let points = arc(ends, radius, is_large, turns_left);
            assert!((length(&points) / (sixths * TAU / 6.0) - 1.0).abs() < 1e-4, "{radius}");
            let halves = divided(&points, 2);
            assert!((halves[1].x - 1.0).abs() < 1e-9 && halves[1].y * side > 0.0, "{halves:?}");
        }
    }
}
