//! Random trees and graphs, as lists of edges. None has a loop, or two edges between
//! the same vertices. Each takes O(vertices + edges) expected time, however dense it is.

use super::Rng;

type Edges = Vec<(usize, usize)>;

impl Rng {
    /// The edges of a tree on `vertices`, each as (parent, child). A parent comes before
    /// its child in `vertices`, so pass a permutation for any shape. Its depth is about
    /// the logarithm of its size. It shrinks towards a star.
    ///
    /// ```
    /// let edges = common_io::testkit::Rng::new(1).tree(1..=5);
    /// assert!(edges.len() == 4 && edges.iter().all(|(parent, child)| parent < child));
    /// ```
    pub fn tree(&mut self, vertices: impl IntoIterator<Item = usize>) -> Edges {
        let vertices: Vec<usize> = vertices.into_iter().collect();
        (1..vertices.len()).map(|child| (*self.pick(&vertices[..child]), vertices[child])).collect()
    }

    /// Like [`Rng::tree`], but a parent is at most `reach` places before its child. So a reach
    /// of 1 gives a path, and a small one a deep tree. It shrinks towards a path.
    pub fn deep_tree(&mut self, vertices: impl IntoIterator<Item = usize>, reach: usize) -> Edges {
        assert!(reach >= 1, "a tree needs a reach of at least 1");
        let vertices: Vec<usize> = vertices.into_iter().collect();
        let mut parent_of = |child: usize| child - self.range(1..=reach.min(child));
        (1..vertices.len()).map(|child| (vertices[parent_of(child)], vertices[child])).collect()
    }

    /// `count` edges on `vertices`, each written either way round. It shrinks towards
    /// edges among the first vertices.
    pub fn graph(&mut self, vertices: impl IntoIterator<Item = usize>, count: usize) -> Edges {
        let mut edges = self.acyclic_graph(vertices, count);
        self.flip(&mut edges);
        edges
    }

    /// Like [`Rng::graph`], but connected if directions are ignored. It shrinks towards a star
    /// with further edges among the first vertices.
    pub fn connected_graph(
        &mut self,
        vertices: impl IntoIterator<Item = usize>,
        count: usize,
    ) -> Edges {
        let vertices: Vec<usize> = vertices.into_iter().collect();
        let tree_size = vertices.len().saturating_sub(1);
        check_count(count, tree_size, vertices.len());
        let mut edges = self.tree(0..vertices.len());
        // Without its edge to its parent, each vertex has one earlier partner fewer. So the
        // pairs that are left match those of a graph with one vertex fewer.
        for (earlier, later) in self.pairs(tree_size, count - tree_size) {
            let (parent, child) = edges[later];
            edges.push((if earlier < parent { earlier } else { earlier + 1 }, child));
        }
        self.shuffle(&mut edges);
        self.flip(&mut edges);
        edges.into_iter().map(|(from, to)| (vertices[from], vertices[to])).collect()
    }

    /// `count` directed edges, each from an earlier to a later one of `vertices`. Pass a
    /// permutation to hide that order. It shrinks towards edges among the first vertices.
    pub fn acyclic_graph(
        &mut self,
        vertices: impl IntoIterator<Item = usize>,
        count: usize,
    ) -> Edges {
        let vertices: Vec<usize> = vertices.into_iter().collect();
        check_count(count, 0, vertices.len());
        let pairs = self.pairs(vertices.len(), count);
        pairs.into_iter().map(|(from, to)| (vertices[from], vertices[to])).collect()
    }

    /// `count` different pairs `a < b` of numbers below `limit`.
    fn pairs(&mut self, limit: usize, count: usize) -> Edges {
        if count == 0 {
            return Vec::new();
        }
        self.distinct(count, 0..pair_count(limit)).into_iter().map(nth_pair).collect()
    }

    /// Turns each edge round, or leaves it, at random.
    fn flip(&mut self, edges: &mut Edges) {
        for (from, to) in edges {
            if self.chance(0.5) {
                std::mem::swap(from, to);
            }
        }
    }
}

/// Panics unless a graph on `vertices` can have `count` edges, and that is at least `least`.
fn check_count(count: usize, least: usize, vertices: usize) {
    let most = pair_count(vertices);
    assert!(
        (least as u64..=most).contains(&(count as u64)),
        "such a graph on {} vertices has {} to {} edges, not {}",
        vertices,
        least,
        most,
        count
    );
}

fn pair_count(vertices: usize) -> u64 {
    vertices as u64 * vertices.saturating_sub(1) as u64 / 2
}

/// The pair with this `index` in the order (0, 1), (0, 2), (1, 2), (0, 3) and so on. There,
/// `pair_count(b)` pairs come before (0, b).
fn nth_pair(index: u64) -> (usize, usize) {
    // The root is `b` or one less.
    let root = (2.0 * index as f64).sqrt() as usize;
    let b = if pair_count(root + 1) <= index { root + 1 } else { root };
    ((index - pair_count(b)) as usize, b)
}
