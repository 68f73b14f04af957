//! Which vertices are joined to which: union-find, in nearly constant time a step.

#[derive(Debug)]
pub struct Components {
    parents: Vec<u32>,
    sizes: Vec<u32>,
    count: usize,
}

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self { parents: (0..vertices as u32).collect(), sizes: vec![1; vertices], count: vertices }
    }

    pub fn len(&self) -> usize {
        self.parents.len()
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn root(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] as usize != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex] as usize];
            vertex = self.parents[vertex] as usize;
        }
        vertex
    }

    pub fn size(&mut self, vertex: usize) -> usize {
        let root = self.root(vertex);
        self.sizes[root] as usize
    }

    /// Whether they were apart. The root of `kept` stays the root.
    pub fn join(&mut self, kept: usize, other: usize) -> bool {
        let (kept, other) = (self.root(kept), self.root(other));
        if kept != other {
            self.parents[other] = kept as u32;
            self.sizes[kept] += self.sizes[other];
            self.count -= 1;
        }
        kept != other
    }
}
