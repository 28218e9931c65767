//! Crowds on the track, beside the loop that a user would write over the chord table.

use std::hint::black_box;

use arcway::{Crowd, CrowdCrossing, CrowdEvents, CrowdOptions, Path, Wrap};

use crate::chord_table::bake_to_tolerance;
use crate::common::{self, Random};
use crate::frames::{FrameTable, rows};
use crate::timing::race;

const DT: f64 = 1.0 / 60.0;

struct Followers {
    travels: Vec<f64>,
    speeds: Vec<f64>,
    lanes: Vec<f64>,
    out: Vec<[f32; 12]>,
}

fn looping() -> CrowdOptions {
    CrowdOptions { wrap: Wrap::Loop, ..CrowdOptions::default() }
}

impl Followers {
    fn new(count: usize, length: f64) -> Self {
        let mut random = Random(3);
        let [travels, speeds, lanes] = [(0.0, length), (5.0, 50.0), (-4.0, 4.0)]
            .map(|(low, high)| (0..count).map(|_| random.between(low, high)).collect());
        Self { travels, speeds, lanes, out: vec![[1.0; 12]; count] }
    }

    fn parts(&mut self, parts: usize) -> impl Iterator<Item = (Crowd<'_>, &mut [[f32; 12]])> {
        let size = self.travels.len().div_ceil(parts);
        let inputs = self.speeds.chunks(size).zip(self.lanes.chunks(size));
        let crowds = self.travels.chunks_mut(size).zip(inputs);
        let crowds = crowds.map(|(travels, (speeds, lanes))| Crowd { travels, speeds, lanes });
        crowds.zip(black_box(&mut self.out).chunks_mut(size))
    }

    fn advance(&mut self, path: &Path) {
        self.parts(1)
            .for_each(|(crowd, out)| path.advance_crowd(crowd, DT, &looping(), out).unwrap());
    }

    fn advance_on_two_threads(&mut self, path: &Path) {
        let mut parts = self.parts(2);
        let [first, second] = [(); 2].map(|()| parts.next().unwrap());
        let advance = |(crowd, out): (Crowd, &mut [[f32; 12]])| {
            path.advance_crowd(crowd, DT, &looping(), out).unwrap()
        };
        std::thread::scope(|scope| {
            scope.spawn(|| advance(first));
            advance(second);
        });
    }

    fn advance_by_hand(&mut self, peer: &FrameTable, length: f64) {
        let inputs = self.speeds.iter().zip(&self.lanes);
        for ((travel, (speed, &lane)), out) in
            self.travels.iter_mut().zip(inputs).zip(black_box(&mut self.out))
        {
            *travel += speed * DT;
            if *travel >= length {
                *travel -= length;
            }
            *out = rows(peer.frame(*travel), lane);
        }
    }
}

pub fn run() {
    let path = bake_to_tolerance(&common::track());
    let (peer, length) = (FrameTable::new(&path), path.length());
    for (count, target) in [(10, None), (10_000, None), (1_000_000, Some(5.0))] {
        let (mut ours, mut theirs) = (Followers::new(count, length), Followers::new(count, length));
        let repeats = (1000 / count).max(1);
        race(
            &format!("{count} followers with lanes, to 3x4 matrices"),
            target,
            count * repeats,
            || (0..repeats).for_each(|_| ours.advance(&path)),
            || (0..repeats).for_each(|_| theirs.advance_by_hand(&peer, length)),
        );
    }

    let count = 1_000_000;
    let (mut ours, mut plain) = (Followers::new(count, length), Followers::new(count, length));
    race(
        "  on two threads, beside one",
        Some(1.8),
        count,
        || ours.advance_on_two_threads(&path),
        || plain.advance(&path),
    );
    [16, 4096].into_iter().for_each(|markers| with_markers(&path, markers));
}

fn with_markers(path: &Path, count: u32) {
    const FOLLOWERS: usize = 100_000;
    let length = path.length();
    let markers: Vec<f64> =
        (0..count).map(|marker| f64::from(marker) / f64::from(count) * length).collect();
    let [mut ours, mut plain] = [(); 2].map(|()| Followers::new(FOLLOWERS, length));
    let (mut crossings, mut total) = (vec![CrowdCrossing::default(); 3 * FOLLOWERS], 0);
    let mut reporting = || {
        let events = CrowdEvents {
            markers: &markers,
            crossings: (&mut crossings).into(),
            total: &mut total,
        };
        let (crowd, out) = ours.parts(1).next().unwrap();
        path.advance_crowd_with_markers(crowd, DT, &looping(), out, events).unwrap();
    };
    let label = |peer: &str| format!("reporting {count} markers / {peer}");
    race(&label("none"), None, FOLLOWERS, &mut reporting, || plain.advance(path));
    let mut met = Vec::with_capacity(3 * FOLLOWERS);
    race(&label("none, after a search for each follower"), None, FOLLOWERS, &mut reporting, || {
        met.clear();
        for (follower, (&travel, speed)) in plain.travels.iter().zip(&plain.speeds).enumerate() {
            let from = travel - f64::from((travel / length) as i32) * length;
            let next = markers.partition_point(|&at| at <= from);
            let passed = markers[next..].iter().take_while(|&&at| at <= from + speed * DT);
            met.extend(
                passed.zip(next..).map(|(&at, marker)| (follower as u32, marker as u32, at)),
            );
        }
        black_box(&met);
        plain.advance(path);
    });
}
