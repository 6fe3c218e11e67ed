//! Where rows came from, in about two bytes for each.
//!
//! For each group there is the position, plus 1, of each of its rows that was kept, and then a 0. These numbers are
//! written seven bits at a time, so each ends with a byte below 128, and only the last is 0.

use super::{Rows, read_number, write_number};
use crate::fault::{Fault, Outcome};

impl Rows {
    /// Copies to `kept` the rows of the groups whose marks are not 0, and notes their origins. There are marks for each
    /// part that the rows were dealt to, or else for all of them.
    pub fn sift(&self, marks: &[Rows], kept: &mut Rows, origins: &mut Rows) -> Outcome<()> {
        let mut marks: Vec<_> = marks.iter().map(|part| part.unread_bytes().iter()).collect();
        let (mut rows, mut owners, mut start) = (self.iter(), self.owners.iter(), 0);
        for &end in &self.groups {
            let (size, before) = (end.saturating_sub(start), origins.bytes.len());
            origins.make_room(4 * size + 1)?;
            for (position, row) in rows.by_ref().take(size).enumerate() {
                let mark = marks.get_mut(owners.next().map_or(0, |&owner| owner.into())).and_then(Iterator::next);
                if *mark.ok_or_else(|| Fault::mistake("there are fewer marks than rows"))? != 0 {
                    kept.extend(row, 1)?;
                    write_number(&mut origins.bytes, position + 1);
                }
            }
            origins.bytes.push(0);
            origins.unread += origins.bytes.len() - before;
            start = end;
        }
        Ok(())
    }

    /// The way from a kept row back to group 0, if the group `n + 1` came from the kept row `n`: the number of each row
    /// on it, and its position in its group.
    pub fn ancestry(&self, mut wanted: usize) -> Option<Vec<(usize, usize)>> {
        let bytes = self.unread_bytes();
        let is_row = |byte: u8| (1..128).contains(&byte);
        let mut rows = bytes.iter().filter(|&&byte| is_row(byte)).count();
        let (mut group, mut way) = (bytes.iter().filter(|&&byte| byte == 0).count(), Vec::new());
        for (at, &byte) in bytes.iter().enumerate().rev() {
            group -= usize::from(byte == 0);
            rows -= usize::from(is_row(byte));
            if rows == wanted && is_row(byte) {
                let start = bytes[..at].iter().rposition(|&byte| byte < 128).map_or(0, |end| end + 1);
                way.push((wanted, read_number(&mut &bytes[start..])?.checked_sub(1)?));
                let Some(parent) = group.checked_sub(1) else { return Some(way) };
                wanted = parent;
            }
        }
        None
    }
}
