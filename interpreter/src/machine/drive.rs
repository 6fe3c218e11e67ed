//! Runs a call to its end: the rare instructions, the polls, and the way from a fault to its handler.

use super::Machine;
use super::execute::Pause;
use super::stack::{Catches, Handler, Stack};
use crate::compile::Linker;
use crate::compile::code::{Address, Instruction, Reg, Selector};
use crate::fault::{Cause, Fault, Limit, Outcome};
use crate::term::Term;

pub(super) const INSTRUCTION: usize = size_of::<Instruction>();
/// Ends a call whose value is in its register 0.
pub(super) static RETURN: &Instruction = &Instruction::Return { from: 0 };

impl Machine {
    /// Calls a function. Unless they are in `roots`, terms from before the call are invalid after it.
    pub fn call(&mut self, function: Term, arguments: &[Term]) -> Outcome {
        let selector = Selector::call(arguments.len());
        let code = [Instruction::CallValue { base: 1, a: 2, b: 3, callee: 1, selector }, Instruction::Halt { base: 1 }];
        self.stack.widest = self.stack.widest.max(arguments.len() + 8);
        self.stack.frame = 0;
        if !self.stack.make_room() {
            return Err(Limit::Memory.into());
        }
        self.stack.values[1] = function;
        self.stack.values[2..2 + arguments.len()].copy_from_slice(arguments);
        self.stack.next = code.as_ptr() as usize;
        let outcome = self.drive();
        self.choices.clear();
        self.observer.end_call();
        if outcome.is_err() || self.stack.values.capacity() > 1 << 20 {
            self.stack = Stack { widest: self.stack.widest, ..Stack::default() };
        }
        outcome
    }

    /// Calls functions of no arguments in turn, and gives the value of the last.
    pub fn call_each(&mut self, functions: &[Term]) -> Outcome {
        let first = self.roots.len();
        self.roots.extend(functions);
        let outcome = (first..self.roots.len()).try_fold(Term::UNIT, |_, index| {
            let function = std::mem::replace(&mut self.roots[index], Term::ZERO);
            self.call(function, &[])
        });
        self.roots.truncate(first);
        outcome
    }

    fn drive(&mut self) -> Outcome {
        loop {
            let step = match self.execute() {
                Pause::Poll(None) => self.poll(),
                Pause::Poll(Some(routine)) => {
                    // SAFETY: the routine is running, so its function is alive.
                    self.sample(unsafe { routine.routine() });
                    self.poll()
                }
                Pause::Fault(fault) => Err(fault),
                Pause::Rare => match self.next_instruction() {
                    Instruction::Halt { base } if !self.store.heap.exhausted => return Ok(self.register(base)),
                    Instruction::Halt { .. } => Err(Limit::Memory.into()),
                    Instruction::Reraise { from } => {
                        self.catch(Fault::raised(self.register(from)))?;
                        Ok(())
                    }
                    instruction => self.rare(instruction),
                },
            };
            if let Err(fault) = step {
                self.handle(fault)?;
            }
        }
    }

    pub(super) fn next_instruction(&self) -> Instruction {
        // SAFETY: while a call is under way, `next` points into live code.
        unsafe { (self.stack.next as *const Instruction).read() }
    }

    pub(super) fn register(&self, reg: Reg) -> Term {
        self.stack.values[self.stack.frame + usize::from(reg)]
    }

    fn set_register(&mut self, reg: Reg, term: Term) {
        self.stack.values[self.stack.frame + usize::from(reg)] = term;
    }

    fn rare(&mut self, instruction: Instruction) -> Outcome<()> {
        match instruction {
            Instruction::Compile { routine } => {
                // SAFETY: the routine is running, so its function is alive.
                let routine = unsafe { routine.routine() };
                self.compile(routine)?;
                self.lowered(routine);
                self.stack.next = routine.entry.get();
                return Ok(());
            }
            Instruction::CallValue { base, a, b, callee, selector } => {
                let (callee, leading) = (self.register(callee), [self.register(a), self.register(b)]);
                return self.call_slowly(callee, selector, base, &leading);
            }
            Instruction::TailCallValue { a, b, c, callee, selector } => {
                let (callee, leading) = (self.register(callee), [a, b, c].map(|reg| self.register(reg)));
                return self.call_slowly(callee, selector, 0, &leading);
            }
            Instruction::Native { entry, routine } => return self.run_native(routine, entry),
            Instruction::Try { .. } => {
                let Stack { frame, next: at, .. } = self.stack;
                let (depth, choices) = (self.stack.calls.len(), self.choices.len());
                self.stack.handlers.push(Handler { catches: Catches::Raised, at, frame, depth, choices });
            }
            Instruction::EndTry => drop(self.stack.handlers.pop()),
            Instruction::Collect => self.collect(),
            _ => unreachable!("{instruction:?} is never run"),
        }
        self.stack.next += INSTRUCTION;
        Ok(())
    }

    /// A call through a value that has no routine at hand. With `base` 0 it is a tail call.
    fn call_slowly(&mut self, callee: Term, selector: Selector, base: Reg, leading: &[Term]) -> Outcome<()> {
        let start = self.stack.frame + usize::from(base);
        let built = callee.as_symbol().zip(selector.as_call());
        if let Some(fault) = built.is_none().then(|| self.refusal(callee, selector)).flatten() {
            return Err(fault);
        }
        self.stack.values[start] = callee;
        self.stack.values[start + 1..][..leading.len()].copy_from_slice(leading);
        if base != 0 {
            self.stack.calls.push(self.stack.next);
            self.stack.frame = start;
        }
        if let Some((head, arity)) = built {
            self.stack.values[start] = self.store.apply(head, &self.stack.values[start + 1..][..arity]);
            self.stack.next = std::ptr::from_ref(RETURN) as usize;
        } else {
            let routine: Address = self.routine(callee, selector);
            // SAFETY: the callee is in register 0.
            self.stack.next = unsafe { routine.routine() }.entry.get();
            self.fuel -= 1;
        }
        if self.fuel < 0 || self.stack.frame > self.stack.limit() { self.poll() } else { Ok(()) }
    }

    /// Makes the innermost `try` catch something else than raised terms.
    pub fn redirect_handler(&mut self, catches: Catches) {
        if let Some(handler) = self.stack.handlers.last_mut() {
            handler.catches = catches;
        }
    }

    fn handle(&mut self, mut fault: Fault) -> Outcome<()> {
        if matches!(*fault.0, Cause::Collect) {
            self.store.request_full_collection();
            self.collect();
            return Ok(());
        }
        if let Cause::Mistake(message) = &mut *fault.0 {
            self.attribute(message);
        }
        let calls = &self.stack.calls;
        let (outer, inner) = calls.split_at(calls.len().saturating_sub(64));
        self.trace.clear();
        self.trace.extend([self.stack.next].iter().chain(inner.iter().rev()).chain(outer.iter().take(16).rev()));
        self.catch(fault)
    }

    /// Goes on at the innermost handler for this fault, or gives it back.
    fn catch(&mut self, fault: Fault) -> Outcome<()> {
        let catches = match *fault.0 {
            Cause::Raised(_) => Catches::Raised,
            Cause::Mistake(_) => Catches::Mistakes,
            Cause::Limit(_) if self.budget.stopped.is_none() => Catches::Limits,
            _ => return Err(fault),
        };
        let Some(index) = self.stack.handlers.iter().rposition(|handler| handler.catches == catches) else {
            return Err(fault);
        };
        let Handler { at, frame, depth, choices, .. } = self.stack.handlers[index];
        self.stack.handlers.truncate(index);
        self.stack.calls.truncate(depth);
        self.choices.truncate(choices);
        self.observer.places.unwind(index);
        (self.stack.frame, self.stack.next) = (frame, at);
        let caught = match *fault.0 {
            Cause::Mistake(message) => self.store.string(message),
            Cause::Limit(limit) => self.grant_grace(limit),
            Cause::Raised(term) => term,
            _ => Term::UNIT,
        };
        if let Instruction::Try { to, handler } = self.next_instruction() {
            self.set_register(to, caught);
            self.stack.next = at.wrapping_add_signed(handler as isize * INSTRUCTION as isize);
        }
        Ok(())
    }
}
