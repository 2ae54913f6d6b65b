//! What `Rng` promises of its trees and graphs.

use crate::support::seeded;
use common_io::testkit::Rng;
use proptest::prelude::*;
use std::collections::{BTreeSet, HashMap};

/// Asserts that there are `count` edges, between different pairs of different vertices.
fn assert_simple(edges: &[(usize, usize)], vertices: &[usize], count: usize) {
    let pairs: BTreeSet<_> = edges.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
    assert_eq!((edges.len(), pairs.len()), (count, count));
    assert!(pairs.iter().all(|(a, b)| a != b && vertices.contains(a) && vertices.contains(b)));
}

fn is_connected(edges: &[(usize, usize)], vertices: &[usize]) -> bool {
    let mut reached: BTreeSet<_> = vertices.first().copied().into_iter().collect();
    for _ in vertices {
        for &(a, b) in edges {
            if reached.contains(&a) || reached.contains(&b) {
                reached.extend([a, b]);
            }
        }
    }
    reached.len() == vertices.len()
}

/// A number of vertices, and a number of edges that a simple graph on them can have.
fn sizes() -> impl Strategy<Value = (usize, usize)> {
    (0..20usize).prop_flat_map(|n| {
        let most = n * n.saturating_sub(1) / 2;
        (Just(n), prop_oneof![0..=most, Just(most)])
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn graphs_are_simple_and_connected_or_acyclic_as_named(seed: u64, (n, m) in sizes()) {
        let mut rng = Rng::new(seed);
        let vertices = rng.permutation(5..5 + n);
        assert_simple(&rng.graph(vertices.clone(), m), &vertices, m);

        let acyclic = rng.acyclic_graph(vertices.clone(), m);
        assert_simple(&acyclic, &vertices, m);
        let place = |vertex| vertices.iter().position(|other| other == vertex);
        prop_assert!(acyclic.iter().all(|(from, to)| place(from) < place(to)));

        let m = m.max(n.saturating_sub(1));
        let connected = rng.connected_graph(vertices.clone(), m);
        assert_simple(&connected, &vertices, m);
        prop_assert!(is_connected(&connected, &vertices));
    }

    #[test]
    fn a_deep_tree_is_as_deep_as_its_reach_demands(seed: u64, n in 1..200usize, reach in 1..9usize) {
        let mut depths = HashMap::from([(1, 0)]);
        for (parent, child) in Rng::new(seed).deep_tree(1..=n, reach) {
            prop_assert_eq!(depths.insert(child, depths[&parent] + 1), None);
        }
        prop_assert!(depths.len() == n && depths[&n] * reach >= n - 1);
    }
}

#[test]
fn every_connected_graph_can_come_up() {
    let mut rng = Rng::new(1);
    let graphs = (0..1000).map(|_| {
        let vertices = rng.permutation(1..=4);
        let edges = rng.connected_graph(vertices, 4);
        edges.into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect::<BTreeSet<_>>()
    });
    // Any four of the six pairs connect four vertices.
    assert_eq!(graphs.into_iter().collect::<BTreeSet<_>>().len(), 15);
}

#[test]
fn a_sparse_graph_may_have_more_pairs_than_fit_in_memory() {
    let edges = Rng::new(1).acyclic_graph(0..1_000_000, 1000);
    assert!(edges.iter().all(|&(from, to)| from < to && to < 1_000_000));
    assert_eq!(edges.into_iter().collect::<BTreeSet<_>>().len(), 1000);
}

#[test]
#[should_panic(expected = "such a graph on 4 vertices has 0 to 6 edges, not 7")]
fn too_many_edges_are_refused() {
    Rng::new(1).graph(1..=4, 7);
}

#[test]
#[should_panic(expected = "such a graph on 4 vertices has 3 to 6 edges, not 2")]
fn too_few_edges_cannot_connect() {
    Rng::new(1).connected_graph(1..=4, 2);
}
