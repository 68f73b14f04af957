//! `blockhouse run`.

use crate::folder::Folder;

#[test]
fn fire_net_has_six_accepted_and_six_flagged() {
    let printed = Folder::fire_net().run("run").exits(0).says("6 accepted, 6 flagged, all as expected");
    printed.says("wrong_answer/upward_scan.cpp: wrong answer").says("answer\n").never_says("\x1b");
}
