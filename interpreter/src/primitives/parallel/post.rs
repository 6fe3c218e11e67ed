//! The delivery of parcels, by timely dataflow. Each worker has a thread for it, which goes on while the worker thinks.
//!
//! In a round, every worker sends one parcel to every worker. The round is the parcels' timestamp.

use super::wire::Wire;
use crate::fault::Outcome;
use crate::primitives::io::POLL_INTERVAL;
use crate::signal::Signal;
use bstr::BString;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::net::{Shutdown, TcpStream};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::allocator::TcpBuilder;
use timely::communication::allocator::zero_copy::initialize::{CommsGuard, initialize_networking_from_sockets};
use timely::communication::{Allocator, Hooks};
use timely::dataflow::InputHandleVec;
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::Operator;
use timely::worker::Worker;

/// How often a process shows the others that it is there.
const PULSE: Duration = Duration::from_secs(1);

pub type Parcel = Vec<BString>;

/// To whom and from whom. A pulse has no parcel.
type Letter = (usize, usize, Option<Parcel>);

/// The first reason why a team cannot go on, which its workers in one process share.
#[derive(Clone, Default)]
pub struct Trouble(Arc<OnceLock<String>>);

impl Trouble {
    pub fn report(&self, why: String) {
        let _ = self.0.set(why);
    }

    pub fn get(&self) -> Option<&String> {
        self.0.get()
    }
}

/// One worker's end.
pub struct Post {
    pub index: usize,
    pub peers: usize,
    pub trouble: Trouble,
    outgoing: Sender<Vec<Parcel>>,
    incoming: Receiver<Vec<Parcel>>,
    thread: Thread,
    is_waiting: bool,
}

/// The connections of one process. Unless it is closed, dropping it tells the others that this one is lost.
pub struct Office {
    sockets: Vec<TcpStream>,
    guard: Option<CommsGuard>,
    pub trouble: Trouble,
}

/// Opens a post for each of so many workers. There is a socket and a name for each process but this one.
pub fn open(peers: Vec<Option<(TcpStream, String)>>, workers: usize) -> io::Result<(Office, Vec<Post>)> {
    let (trouble, hooks, processes) = (Trouble::default(), Hooks::default(), peers.len());
    let rank = peers.iter().position(Option::is_none).unwrap_or(0);
    let sockets = peers.iter().flatten().map(|(socket, _)| socket.try_clone()).collect::<io::Result<_>>()?;
    let wire = |peer: Option<_>| peer.map(|(socket, name)| Wire::new(socket, name, trouble.clone())).transpose();
    let wires = peers.into_iter().map(wire).collect::<io::Result<_>>()?;
    let local = ProcessBuilder::new_typed_vector(workers, hooks.refill.clone(), None);
    let (builders, guard) = initialize_networking_from_sockets(local, wires, rank, workers, hooks)?;
    let office = Office { sockets, guard: Some(guard), trouble: trouble.clone() };
    // No thread begins before all exist, since timely panics if one that it waits for never comes.
    let (mut posts, mut starts) = (Vec::new(), Vec::new());
    for index in rank * workers..(rank + 1) * workers {
        let ((start, started), (outgoing, sent), (received, incoming)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let work = move || started.recv().map(|builder| deliver(builder, workers, &sent, &received));
        let thread = thread::Builder::new().spawn(work)?.thread().clone();
        let (peers, trouble) = (processes * workers, trouble.clone());
        posts.push(Post { index, peers, trouble, outgoing, incoming, thread, is_waiting: false });
        starts.push(start);
    }
    starts.into_iter().zip(builders).for_each(|(start, builder)| drop(start.send(builder)));
    Ok((office, posts))
}

fn deliver(builder: TcpBuilder, workers: usize, sent: &Receiver<Vec<Parcel>>, received: &Sender<Vec<Parcel>>) {
    let mut worker = Worker::new(Default::default(), Allocator::Tcp(builder.build()), Some(Instant::now()));
    let (index, peers) = (worker.index(), worker.peers());
    let arrived = Rc::new(RefCell::new(BTreeMap::<Option<u64>, BTreeMap<usize, Parcel>>::new()));
    let (mut input, inbox) = (InputHandleVec::<u64, Letter>::new(), arrived.clone());
    worker.dataflow(|scope| {
        input.to_stream(scope).sink(Exchange::new(|letter: &Letter| letter.0 as u64), "Inbox", move |(input, _)| {
            input.for_each(|round, letters: &mut Vec<Letter>| {
                let parcels = letters.drain(..).filter_map(|(_, from, parcel)| Some((from, parcel?)));
                inbox.borrow_mut().entry(round.least().copied()).or_default().extend(parcels);
            });
        });
    });
    let mut last_pulse = Instant::now();
    loop {
        match sent.try_recv() {
            Ok(parcels) => {
                parcels.into_iter().enumerate().for_each(|(to, parcel)| input.send((to, index, Some(parcel))));
                input.advance_to(input.time() + 1);
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => return,
        }
        if index % workers == 0 && last_pulse.elapsed() >= PULSE {
            (0..peers).step_by(workers).for_each(|to| input.send((to, index, None)));
            input.flush();
            last_pulse = Instant::now();
        }
        worker.step_or_park(Some(POLL_INTERVAL));
        if let Some(round) = arrived.borrow_mut().first_entry().filter(|round| round.get().len() == peers) {
            let _ = received.send(round.remove().into_values().collect());
        }
    }
}

impl Post {
    /// Sends a parcel to each worker and waits for one from each, or else says why the team cannot go on.
    pub fn exchange(&mut self, parcels: Vec<Parcel>, signal: &Signal) -> Outcome<Result<Vec<Parcel>, String>> {
        if std::mem::replace(&mut self.is_waiting, true) {
            self.trouble.report("an exchange was cut short".into());
        }
        if self.trouble.get().is_none() && self.outgoing.send(parcels).is_ok() {
            self.thread.unpark();
        }
        loop {
            match self.incoming.recv_timeout(POLL_INTERVAL) {
                Ok(parcels) if self.trouble.get().is_none() => {
                    self.is_waiting = false;
                    return Ok(Ok(parcels));
                }
                Err(RecvTimeoutError::Disconnected) => self.trouble.report("the exchange has failed".into()),
                _ => signal.check()?,
            }
            if let Some(why) = self.trouble.get() {
                return Ok(Err(why.clone()));
            }
        }
    }
}

impl Office {
    /// Waits until all has been sent, and the others are done too. The posts must have been dropped, or soon be.
    pub fn close(mut self) {
        self.guard = None;
    }
}

impl Drop for Office {
    fn drop(&mut self) {
        self.trouble.report("the team has ended".into());
        self.sockets.iter().for_each(|socket| drop(socket.shutdown(Shutdown::Both)));
        // Its threads end by themselves, once the posts have gone.
        std::mem::forget(self.guard.take());
    }
}
