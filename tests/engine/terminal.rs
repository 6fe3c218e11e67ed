//! The prompt in a pseudo-terminal.

use crate::scratch::Scratch;
use nix::pty::{Winsize, openpty};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use regex::Regex;
use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(60);
/// The editor turns bracketed paste on when it starts to take keys, and off when it stops.
const EDITING: &str = "\x1b[?2004h";
const ENTERED: &str = "\x1b[?2004l";
static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new("\x1b\\[[0-9;]*m").unwrap());

struct Terminal {
    child: Child,
    keyboard: File,
    screen: Receiver<Vec<u8>>,
    unread: String,
}

impl Terminal {
    fn open(scratch: &Scratch) -> Self {
        Self::with_width(scratch, 100)
    }

    fn with_width(scratch: &Scratch, ws_col: u16) -> Self {
        let mut terminal = Self::of_kind(scratch, "xterm", ws_col);
        terminal.wait_for(EDITING);
        terminal
    }

    fn of_kind(scratch: &Scratch, kind: &str, ws_col: u16) -> Self {
        let pty = openpty(&Winsize { ws_row: 24, ws_col, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        // Unlike the originals, the copies are not inherited by the children of other tests.
        let (keyboard, device) = (File::from(pty.master.try_clone().unwrap()), pty.slave.try_clone().unwrap());
        drop(pty);
        let mut aplan = scratch.command(&[]);
        aplan.env("TERM", kind).env_remove("NO_COLOR");
        aplan.stdin(device.try_clone().unwrap()).stdout(device.try_clone().unwrap()).stderr(device);
        let (mut display, (sender, screen)) = (keyboard.try_clone().unwrap(), channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while display.read(&mut bytes).is_ok_and(|count| count > 0 && sender.send(bytes[..count].to_vec()).is_ok())
            {
            }
        });
        Self { child: aplan.spawn().unwrap(), keyboard, screen, unread: String::new() }
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Gives what was shown before the text.
    #[track_caller]
    fn wait_for(&mut self, text: &str) -> String {
        loop {
            if let Some((before, after)) = self.unread.clone().split_once(text) {
                self.unread = after.into();
                return before.into();
            }
            match self.screen.recv_timeout(PATIENCE) {
                Ok(bytes) => self.unread += &String::from_utf8_lossy(&bytes),
                Err(_) => panic!("no {text:?} in {:?}", self.unread),
            }
        }
    }

    /// Presses keys that end an entry, and gives the answer without its colours.
    #[track_caller]
    fn enter(&mut self, keys: &str) -> String {
        let mut answer = String::new();
        for line in keys.split_inclusive('\r') {
            self.press(line);
            self.wait_for(ENTERED);
            answer = self.wait_for(EDITING);
        }
        COLOUR.replace_all(answer.trim(), "").into()
    }

    /// What a terminal does with Ctrl-C while no editor takes the keys.
    fn interrupt(&self) {
        kill(Pid::from_raw(self.child.id() as i32), Signal::SIGINT).unwrap();
    }

    fn close(mut self) {
        self.press("\x04");
        self.wait_for(ENTERED);
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn an_interrupt_returns_to_the_prompt_with_all_definitions() {
    let scratch = Scratch::new(&[]);
    let mut terminal = Terminal::open(&scratch);
    terminal.enter("n := 42\r");
    for _ in 0..3 {
        terminal.press("(print(n + 1000); while true do ())\r");
        terminal.wait_for("1042");
        terminal.interrupt();
        assert!(terminal.wait_for(EDITING).contains("interrupted"));
        assert_eq!(terminal.enter("n := f(\r0\x03"), "");
        assert_eq!(terminal.enter("n\r"), "42");
    }
    terminal.close();
}

#[test]
fn entries_span_lines_and_are_remembered_between_sessions() {
    let scratch = Scratch::new(&[]);
    let mut terminal = Terminal::open(&scratch);
    assert_eq!(terminal.enter("[1,\r2 +\r3]\r"), "[1, 5]");
    terminal.close();
    let mut terminal = Terminal::open(&scratch);
    assert_eq!(terminal.enter("\x1b[A\r"), "[1, 5]");
    terminal.close();
}

#[test]
fn tab_completes_commands_files_names_and_members() {
    let scratch = Scratch::new(&[("numbers.apl", "favourite := 7;")]);
    let mut terminal = Terminal::open(&scratch);
    assert_eq!(terminal.enter(":lo\t numb\t\r"), "");
    assert_eq!(terminal.enter("summ\t(favo\t + lis\tlengt\t([a]))\r"), "[8]");
    terminal.close();
}

#[test]
fn code_is_coloured_as_it_is_typed() {
    let scratch = Scratch::new(&[]);
    let mut terminal = Terminal::open(&scratch);
    terminal.press("if é then \"a\" // why");
    terminal.wait_for("\x1b[35mif\x1b[0m é \x1b[35mthen\x1b[0m \x1b[32m\"a\"\x1b[0m\x1b[2m // why\x1b[0m");
    terminal.enter("\x03");
    terminal.close();
}

#[test]
fn an_entry_that_goes_on_has_a_sign_and_can_be_taken_up_again() {
    let scratch = Scratch::new(&[]);
    let mut terminal = Terminal::open(&scratch);
    terminal.enter("f(1,\r");
    terminal.wait_for("… ");
    terminal.enter("\x03");
    assert_eq!(terminal.enter("\x1b[A 2)\r"), "f(1, 2)");
    terminal.press("g(40 +\r2, \"a\")\r");
    terminal.wait_for("g(\x1b[36m42\x1b[0m, \x1b[32m\"a\"\x1b[0m)");
    terminal.wait_for(EDITING);
    terminal.close();
}

#[test]
fn the_partner_of_a_bracket_is_shown() {
    let scratch = Scratch::new(&[]);
    let mut terminal = Terminal::open(&scratch);
    terminal.press("f(g(`)`))");
    terminal.wait_for("f\x1b[1;4;34m(\x1b[0mg(");
    terminal.press("\x1b[D");
    terminal.wait_for("f(g\x1b[1;4;34m(\x1b[0m");
    terminal.enter("\x03");
    terminal.enter("R := rs(x)(\r");
    terminal.press("f(x) = x)");
    terminal.wait_for("closes R := rs(x)(");
    terminal.enter("\r");
    terminal.close();
}

#[test]
fn the_stepper_takes_keys_and_an_interrupt() {
    let scratch = Scratch::new(&[]);
    let mut terminal = Terminal::open(&scratch);
    terminal.enter("R := rs()(on = off, off = on)\r");
    terminal.press(":step f(on), R\r");
    assert!(terminal.wait_for("step> ").contains("step 1: R.1 at [0]"));
    terminal.press("\r");
    assert!(terminal.wait_for("step> ").contains("f(on)"));
    terminal.interrupt();
    assert!(terminal.wait_for(EDITING).contains("interrupted"));
    assert_eq!(terminal.enter("R(on)\r"), "off");
    terminal.close();
}

#[test]
fn a_value_is_laid_out_to_the_width() {
    let scratch = Scratch::new(&[]);
    let mut terminal = Terminal::with_width(&scratch, 30);
    let mut lines = |code: &str| terminal.enter(&format!("{code}\r")).lines().map(String::from).collect::<Vec<_>>();
    assert_eq!(lines("f(a, [b])"), ["f(a, [b])"]);
    assert_eq!(lines("list::range(1, 12)"), ["[", "  1, 2, 3, 4, 5, 6, 7, 8, 9,", "  10, 11, 12", "]"]);
    let people = ["pair(", "  person(\"Лесь\", 1871, poet),", "  person(\"名前\", 1900, none)", ")"];
    assert_eq!(lines("pair(person(\"Лесь\", 1871, poet), person(\"名前\", 1900, none))"), people);
    lines("t := a; u := z; for _ in 1..200 do t := f(t, t); for _ in 1..100000 do u := s(u)");
    for large in ["t", "u", "list::range(1, 100000)", "{t: [t, u], 1: 7^100000}", "string::repeat(\"ab\", 100000)"] {
        let shown = lines(large);
        assert!(shown.len() <= 41 && shown.concat().len() < 2000 && shown.concat().contains("cut short"), "{shown:?}");
    }
    terminal.close();
}

#[test]
fn laid_out_text_fits_and_reads_back() {
    let generator = r#"
        binary := [+, -, *, /, ^, ., .., ->, =, &, <, `⊕`, f, `if`, term::head(e[u]), term::head((a, b))];
        any := proc(g, n)(
          let part := proc()(any(g, n - random::int(g, 1, 2)));
          let parts := proc()(list::map(list::range(1, random::int(g, 1, 4)), proc(_)(part())));
          if n <= 0 then random::choose(g, [a, 1, 23, -4, 1/2, ?x, "s, (t", +, (), [], `is`, `a, [`, стан])
          else case random::int(g, 0, 9) of (
            0 = parts(), 1 = [part(), ..part()], 2 = {part(): part(), k: part()}, 3 = set::from_list(parts()),
            4 = term::build(random::choose(g, [-, ~, s]), [part()]),
            5 = term::build(random::choose(g, [h, ?v, term::head(e[u]), term::head((a, b))]), [part(), ..parts()]),
            _ = term::build(random::choose(g, binary), [part(), part()]),
          )
        );
        sample := proc(seed)(any(random::new(seed), 5));"#;
    let scratch = Scratch::new(&[("terms.apl", generator)]);
    let mut reader = aplan::Engine::new();
    reader.eval(generator).unwrap();
    let mut broken = 0;
    for width in [24, 47, 80] {
        let mut terminal = Terminal::with_width(&scratch, width);
        terminal.enter(":load terms.apl\r");
        for seed in 0..100 {
            let text = terminal.enter(&format!("sample({seed})\r")).replace('\r', "");
            if text.contains("cut short") || text.is_empty() {
                continue;
            }
            assert!(text.lines().all(|line| line.chars().count() <= width.into()), "at {width}:\n{text}");
            let same = reader.eval(&format!("term::parse({text:?}) == sample({seed})")).map(|same| same.to_string());
            assert_eq!(same.ok().as_deref(), Some("true"), "seed {seed} at {width}:\n{text}");
            broken += usize::from(text.contains('\n'));
        }
        terminal.close();
    }
    assert!(broken > 150, "only {broken} terms took several lines");
}

#[test]
fn ctrl_c_returns_to_the_prompt_of_a_dumb_terminal() {
    let scratch = Scratch::new(&[]);
    let mut terminal = Terminal::of_kind(&scratch, "dumb", 100);
    terminal.wait_for("> ");
    terminal.press("n := (6 *\n7)\n");
    for _ in 0..2 {
        terminal.wait_for("> ");
        terminal.interrupt();
    }
    terminal.wait_for("> ");
    terminal.press("print(n + 1); while true do ()\n");
    terminal.wait_for("43");
    terminal.interrupt();
    terminal.wait_for("interrupted");
    terminal.press("n + 2\n");
    terminal.wait_for("44");
    terminal.press("\x04");
    assert_eq!(terminal.child.wait().unwrap().code(), Some(0));
}
