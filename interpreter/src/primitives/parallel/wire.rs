//! A connection as timely needs it. timely panics where a socket fails or ends within a message. So it is given whole
//! messages only, and after a failure the mark with which a peer ends in good order.

use super::post::Trouble;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;
use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::networking::MessageHeader;

/// A peer from which nothing comes for so long is lost.
const SILENCE: Duration = Duration::from_secs(10);
const READ_BYTES: usize = 256 << 10;

pub struct Wire {
    socket: TcpStream,
    /// The peer, as a message names it.
    name: String,
    trouble: Trouble,
    /// What has come lies from `start` to `end`, and is whole messages up to `whole`.
    buffer: Vec<u8>,
    start: usize,
    whole: usize,
    end: usize,
    has_ended: bool,
}

impl Wire {
    pub fn new(socket: TcpStream, name: String, trouble: Trouble) -> io::Result<Self> {
        socket.set_read_timeout(Some(SILENCE))?;
        socket.set_write_timeout(None)?;
        socket.set_nodelay(true)?;
        Ok(Self { socket, name, trouble, buffer: Vec::new(), start: 0, whole: 0, end: 0, has_ended: false })
    }

    fn lose(&self) {
        self.trouble.report(format!("{} was lost", self.name));
        let _ = self.socket.shutdown(Shutdown::Both);
    }

    fn await_message(&mut self) -> io::Result<()> {
        loop {
            if let Some(header) = MessageHeader::try_read(&self.buffer[self.start..self.end]) {
                (self.whole, self.has_ended) = (self.start + header.required_bytes(), header.length == 0);
                return Ok(());
            }
            if self.start > 0 {
                self.buffer.copy_within(self.start..self.end, 0);
                (self.start, self.end) = (0, self.end - self.start);
            }
            self.buffer.resize(self.buffer.len().max(self.end + READ_BYTES), 0);
            match self.socket.read(&mut self.buffer[self.end..]) {
                Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
                Ok(count) => self.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }
}

impl Read for Wire {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.start == self.whole && !self.has_ended && self.await_message().is_err() {
            self.lose();
            self.buffer.clear();
            let last = MessageHeader { channel: 0, source: 0, target_lower: 0, target_upper: 0, length: 0, seqno: 0 };
            last.write_to(&mut self.buffer)?;
            (self.start, self.whole, self.has_ended) = (0, self.buffer.len(), true);
        }
        let count = (&self.buffer[self.start..self.whole]).read(into)?;
        self.start += count;
        Ok(count)
    }
}

impl Write for Wire {
    /// The reader notices a failure too, and knows whether the peer had said that it was done.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _ = self.socket.write_all(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Wire {
    fn try_clone(&self) -> io::Result<Self> {
        Self::new(self.socket.try_clone()?, self.name.clone(), self.trouble.clone())
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.socket.set_nonblocking(nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        let _ = self.socket.shutdown(how);
        Ok(())
    }
}
