//! Which uses of a name are the program's own, in each language that has a grammar.

use super::traits_of;
use crate::edits::syntax::{Tree, name_uses};

/// Each line of `code` that ends with `!` uses a library's name, and each that ends with `?` may.
fn check(language: &str, names: &str, code: &str) {
    let grammar = &traits_of(language).edits.unwrap().grammar;
    let names = Vec::from_iter(names.split(' ').map(String::from));
    let text = code.replace("!\n", "\n").replace("?\n", "\n");
    let trees = [Tree::parse_whole(grammar, &text).unwrap()];
    let uses = name_uses(&trees, &["main"], &names);
    let marked = text.lines().zip(1..).map(|(line, number)| {
        let mark =
            uses.iter().find(|it| it.line == number).map_or("", |it| if it.is_certain { "!" } else { "?" });
        format!("{line}{mark}\n")
    });
    let marked: String = marked.collect();
    assert!(marked == code, "{marked}");
}

#[test]
fn python() {
    let library = "\
# sorted
import heapq as h!
from builtins import sorted as s!
a = 'sorted' + f'{sorted(b)}'!
a = 'sorted' + \"\"\"sort\"\"\" + resorted
a.sort()!
assert sorted(a)!
f(key=sorted)!
f(sort=True)
while a: pass!
";
    check("python", "sorted sort heapq while", library);
    let own = "\
def sort(a):
    a.sort()!
    return sort(a[1:])
def total(a, max):
    sum = 0
    sum += max(a)
    with a as min: f(min)
    return [len for len in a], sum
def other(a):
    len = len(a)!
    return sum(a)!
min = lambda a: min(a)
if __name__ == '__main__':
    sorted = sort([])
    print(sorted, min(a))
def unset():
    max += 1
def late(a):
    return sorted(a)!
";
    check("python", "sort sorted sum max min len", own);
    let methods = "\
class Bag:
    def __init__(self):
        self.items = []
        self.count = 0
    def sort(self, other):
        self.items.sort()!
        self.sort(other.count)
        other.count(1)!
        other.sort()?
    def sorted(self):
        return sorted(self.items)!
bag = Bag()
bag.sort()
";
    check("python", "sort sorted count", methods);
}

#[test]
fn c_and_cpp() {
    let c = "\
#include <string.h>!
#define ORDER(a) qsort(a)!
#define SAY puts(\"qsort\") // qsort
#define max(a, b) a
void qsort(void *a);
int *abs(int);
struct bag { int strlen; };
int *abs(int n) { return max(n, 0); }
int f(struct bag *b) {
  qsort(b);!
  abs(b->strlen); /* qsort */
  strlen(\"\");!
  goto end;!
}
";
    check("c", "string.h qsort max abs strlen goto", c);
    let cpp = "\
#include <algorithm>!
using std::swap;!
std::vector<int> count(N);
struct Bag { void reverse(); };
void Bag::reverse() { this->reverse(); }
void sort(std::vector<int> &a) {
  std::sort(a.begin(), a.end());!
  sort(a.begin(), a.end());!
  sort(a);
  count[0] = 1;
  count(a.begin(), a.end(), 1);!
  for (int max : a) f(max);
  int n = max(1, 2);!
  Bag bag;
  bag.reverse();
  std::list<Bag> bags;
  bags.reverse();?
  std::map<int, int> m;!
}
";
    check("cpp", "algorithm swap sort count max reverse map", cpp);
}

#[test]
fn java() {
    let code = "\
import static java.util.Arrays.sort;!
class Main {
  static void sort(int[] a, List<Integer> b) {
    Arrays.sort(a);!
    b.sort(null);!
    sort(a, b); // Arrays.sort
    Main.sort(a, b);
    int max = 0;
    max = Math.max(max, 1);!
    f(max, \"sort\");
    b.forEach(Collections::sort);!
    new TreeSet<Integer>();!
  }
}
";
    check("java", "sort max TreeSet", code);
}

#[test]
fn rust() {
    let code = "\
use std::cmp::max as larger;!
struct Bag { len: usize }
impl Bag { fn reverse(&self) { self.reverse(); } }
/// sort
fn sort(a: &mut Vec<u8>, bag: Bag) {
    a.sort();!
    sort(a, bag);
    let min = bag.len;
    println!(\"sort {}\", min);
    println!(\"{}\", a.iter().min());!
    bag.reverse();
    Bag::reverse(&bag);
    a.reverse();?
}
";
    check("rust", "max min sort len reverse", code);
}
