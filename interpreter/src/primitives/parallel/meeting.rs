//! How the processes of a cluster find and come to trust each other.
//!
//! Each calls those of lower rank. Both sides send a greeting with a random challenge. The caller then sends its card
//! with a MAC of the card and both challenges, and only if that is right does the host answer in kind. So a stranger
//! learns nothing, and an old proof is of no use.

use crate::compile::library::BUILT_IN;
use crate::fault::Outcome;
use crate::files;
use crate::primitives::io::POLL_INTERVAL;
use crate::signal::Signal;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

const GREETING: &[u8; 16] = b"aplan cluster 1\n";
/// How long the others have to start, and a caller to prove itself.
const PATIENCE: Duration = Duration::from_secs(120);
const PROOF_TIME: Duration = Duration::from_secs(5);
/// No more unproven callers are heard at once. A peer that is turned away calls again.
const MOST_CALLERS: usize = 64;

type Block = [u8; 32];

/// What a process says of itself.
#[derive(Clone, Copy)]
struct Card {
    rank: usize,
    workers: usize,
    version: Block,
    job: Block,
}

pub struct Meeting {
    addresses: Vec<String>,
    key: Block,
    own: Card,
}

enum News {
    Met(Card, TcpStream),
    /// The host of this rank has refused our proof, or given a wrong one.
    Distrust(usize),
    WrongProof,
}

/// A socket and a name for each other process, and the number of workers that every process can have.
pub type Cluster = (Vec<Option<(TcpStream, String)>>, usize);

/// Why there is no cluster.
pub enum Failure {
    Refused(String),
    Absent(String),
}

fn receive<const N: usize>(mut socket: &TcpStream, deadline: Instant) -> io::Result<[u8; N]> {
    let (mut bytes, mut filled) = ([0; N], 0);
    while filled < N {
        // A time of zero is refused, which ends a caller that sends a byte now and then.
        socket.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
        match socket.read(&mut bytes[filled..])? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => filled += count,
        }
    }
    Ok(bytes)
}

/// Gives our challenge and theirs.
fn greet(mut socket: &TcpStream, deadline: Instant) -> io::Result<[Block; 2]> {
    let mut challenge = Block::default();
    getrandom::fill(&mut challenge).map_err(|error| io::Error::other(error.to_string()))?;
    socket.set_nonblocking(false)?;
    socket.write_all(&[&GREETING[..], &challenge].concat())?;
    if receive(socket, deadline)? != *GREETING {
        return Err(io::ErrorKind::InvalidData.into());
    }
    Ok([challenge, receive(socket, deadline)?])
}

impl Card {
    fn to_bytes(self) -> Vec<u8> {
        let [rank, workers] = [self.rank, self.workers].map(|number| (number as u32).to_le_bytes());
        [&rank[..], &workers, &self.version, &self.job].concat()
    }

    fn receive(socket: &TcpStream, deadline: Instant) -> io::Result<Self> {
        let number = || receive(socket, deadline).map(|bytes| u32::from_le_bytes(bytes) as usize);
        Ok(Self {
            rank: number()?,
            workers: number()?,
            version: receive(socket, deadline)?,
            job: receive(socket, deadline)?,
        })
    }
}

impl Meeting {
    pub fn new(addresses: Vec<String>, rank: usize, workers: usize, secret: &[u8], job: &[u8]) -> Self {
        let mut version = blake3::Hasher::new();
        version.update(env!("CARGO_PKG_VERSION").as_bytes());
        BUILT_IN.iter().for_each(|(_, text)| _ = version.update(text.as_bytes()));
        let key = blake3::derive_key("aplan cluster 1: the proof of the secret", secret);
        let job = blake3::Hasher::new().update(&(addresses.len() as u64).to_le_bytes()).update(job).finalize();
        Self { addresses, key, own: Card { rank, workers, version: version.finalize().into(), job: job.into() } }
    }

    fn name(&self, rank: usize) -> String {
        format!("rank {rank} at {}", self.addresses[rank])
    }

    /// `role` and the order of the challenges keep a proof from being sent back to its maker.
    fn proof(&self, role: u8, [sender, receiver]: [Block; 2], card: Card) -> blake3::Hash {
        blake3::keyed_hash(&self.key, &[&[role][..], &sender, &receiver, &card.to_bytes()].concat())
    }

    fn present(&self, mut socket: &TcpStream, role: u8, challenges: [Block; 2]) -> io::Result<()> {
        socket.write_all(&[&self.own.to_bytes()[..], self.proof(role, challenges, self.own).as_bytes()].concat())
    }

    fn examine(
        &self,
        socket: &TcpStream,
        role: u8,
        [ours, theirs]: [Block; 2],
        end: Instant,
    ) -> io::Result<Option<Card>> {
        let (card, proof) = (Card::receive(socket, end)?, receive::<32>(socket, end)?);
        // This comparison takes constant time.
        Ok((self.proof(role, [theirs, ours], card) == proof).then_some(card))
    }

    fn hear(&self, mut socket: TcpStream) -> io::Result<News> {
        let deadline = Instant::now() + PROOF_TIME;
        let challenges = greet(&socket, deadline)?;
        let card = self.examine(&socket, b'c', challenges, deadline)?;
        socket.write_all(&[card.is_some().into()])?;
        let Some(card) = card else { return Ok(News::WrongProof) };
        self.present(&socket, b'h', challenges).map(|()| News::Met(card, socket))
    }

    fn call(&self, rank: usize) -> io::Result<News> {
        let mut places = self.addresses[rank].to_socket_addrs()?;
        let socket = places.find_map(|place| TcpStream::connect_timeout(&place, PROOF_TIME).ok());
        let (socket, deadline) = (socket.ok_or(io::ErrorKind::NotConnected)?, Instant::now() + PROOF_TIME);
        // A call to a free port of this computer may be given that very port, and so reach itself.
        if socket.local_addr()? == socket.peer_addr()? {
            return Err(io::ErrorKind::NotConnected.into());
        }
        let challenges = greet(&socket, deadline)?;
        self.present(&socket, b'c', challenges)?;
        let card =
            if receive(&socket, deadline)? == [1] { self.examine(&socket, b'h', challenges, deadline)? } else { None };
        Ok(card.map_or(News::Distrust(rank), |card| News::Met(card, socket)))
    }

    /// Calls until the host answers or the meeting is over.
    fn keep_calling(self: &Arc<Self>, rank: usize, news: Sender<News>) -> io::Result<()> {
        let meeting = Arc::downgrade(self);
        let work = move || {
            let tries = std::iter::from_fn(|| Some(meeting.upgrade()?.call(rank)));
            let answer = tries.filter_map(|tried| tried.inspect_err(|_| thread::sleep(5 * POLL_INTERVAL)).ok()).next();
            answer.map(|answer| news.send(answer).is_ok())
        };
        thread::Builder::new().spawn(work).map(drop)
    }

    fn objection(&self, card: Card, peers: &[Option<(TcpStream, String)>]) -> Option<String> {
        let who = || format!("rank {}", card.rank);
        if card.version != self.own.version {
            Some(format!("{} runs another version of aplan", who()))
        } else if card.job != self.own.job {
            Some(format!("{} has another model, other options or another number of processes", who()))
        } else if card.rank == self.own.rank || !matches!(peers.get(card.rank), Some(None)) {
            Some(format!("two processes have {}", who()))
        } else {
            None
        }
    }

    /// Waits for all the others.
    pub fn hold(self, signal: &Signal) -> Outcome<Result<Cluster, Failure>> {
        let (meeting, (sender, news), deadline) = (Arc::new(self), mpsc::channel(), Instant::now() + PATIENCE);
        let (rank, mut workers) = (meeting.own.rank, meeting.own.workers);
        let opened = TcpListener::bind(&meeting.addresses[rank]).and_then(|listener| {
            listener.set_nonblocking(true)?;
            (0..rank).try_for_each(|host| meeting.keep_calling(host, sender.clone())).map(|()| listener)
        });
        let listener = match opened {
            Ok(listener) => listener,
            Err(error) => {
                let (address, why) = (&meeting.addresses[rank], files::reason(&error));
                return Ok(Err(Failure::Refused(format!("rank {rank} cannot listen at {address}: {why}"))));
            }
        };
        let mut peers: Vec<_> = meeting.addresses.iter().map(|_| None).collect();
        let (mut hearings, mut hint) = (Vec::<thread::JoinHandle<_>>::new(), "");
        while let Some(missing) = (0..peers.len()).find(|&other| other != rank && peers[other].is_none()) {
            signal.check()?;
            if Instant::now() > deadline {
                let (who, seconds) = (meeting.name(missing), PATIENCE.as_secs());
                return Ok(Err(Failure::Absent(format!("{who} did not join in {seconds} seconds{hint}"))));
            }
            hearings.retain(|hearing| !hearing.is_finished());
            for socket in listener.incoming().map_while(Result::ok).take(MOST_CALLERS - hearings.len()) {
                let (meeting, sender) = (meeting.clone(), sender.clone());
                let hear = move || meeting.hear(socket).is_ok_and(|news| sender.send(news).is_ok());
                hearings.extend(thread::Builder::new().spawn(hear));
            }
            match news.recv_timeout(POLL_INTERVAL) {
                Ok(News::Met(card, socket)) => match meeting.objection(card, &peers) {
                    Some(why) => return Ok(Err(Failure::Refused(why))),
                    None => {
                        peers[card.rank] = Some((socket, meeting.name(card.rank)));
                        workers = workers.min(card.workers.max(1));
                    }
                },
                Ok(News::Distrust(host)) => {
                    return Ok(Err(Failure::Refused(format!("{} has another secret", meeting.name(host)))));
                }
                Ok(News::WrongProof) => hint = "; a caller with another secret was turned away",
                Err(_) => {}
            }
        }
        Ok(Ok((peers, workers)))
    }
}
