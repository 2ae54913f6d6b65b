//! Takes JSON that is posted to this machine, and turns away all else.
//!
//! Any web page can make a browser post to localhost. But to send `application/json`
//! it needs a permission that we never grant, and if it points its own host name
//! at this machine, that name shows in `Host`.

use crate::error::{Context, Result};
use crate::terminal::{self, printable};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_BODY_BYTES: usize = 16 << 20;
const MAX_CONNECTIONS: usize = 64;
/// How long a connection may take over its whole request.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub enum Status {
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    WrongMethod = 405,
    Timeout = 408,
    TooLarge = 413,
    WrongType = 415,
    ServerError = 500,
}

type Refusal = (Status, &'static str);

pub struct Listener {
    sockets: Vec<TcpListener>,
    pub address: SocketAddr,
}

pub struct Request {
    stream: TcpStream,
    pub body: Vec<u8>,
}

impl Listener {
    /// Listens on the first of `ports` that is free, on loopback only.
    pub fn bind(ports: &[u16]) -> Result<Listener> {
        let mut result = Err(io::ErrorKind::InvalidInput.into());
        for &port in ports {
            result = result.or_else(|_| Listener::bind_both(port));
        }
        let ports = Vec::from_iter(ports.iter().map(u16::to_string)).join(", ");
        result.context(format_args!("cannot listen on port {ports}"))
    }

    /// The extension posts to `localhost`, which may mean either address.
    fn bind_both(port: u16) -> io::Result<Listener> {
        let mut sockets = vec![TcpListener::bind((Ipv4Addr::LOCALHOST, port))?];
        let address = sockets[0].local_addr()?;
        match TcpListener::bind((Ipv6Addr::LOCALHOST, address.port())) {
            Ok(socket) => sockets.push(socket),
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => return Err(error),
            // This machine has no IPv6.
            Err(_) => {}
        }
        Ok(Listener { sockets, address })
    }

    /// The well-formed requests. Each is read on a thread of its own, so that a
    /// silent connection holds up no other.
    pub fn requests(self) -> Receiver<Request> {
        let (sender, requests) = mpsc::sync_channel(0);
        for socket in self.sockets {
            let sender = sender.clone();
            thread::spawn(move || serve(&socket, sender));
        }
        requests
    }
}

fn serve(socket: &TcpListener, sender: SyncSender<Request>) {
    // Each open connection holds a reference, so the references count them.
    let sender = Arc::new(sender);
    for mut stream in socket.incoming().flatten() {
        if Arc::strong_count(&sender) > MAX_CONNECTIONS {
            continue;
        }
        let sender = sender.clone();
        thread::spawn(move || match read(&mut stream) {
            Ok(body) => drop(sender.send(Request { stream, body })),
            Err((status, cause)) => {
                let unread = stream.try_clone();
                Request { stream, body: Vec::new() }.refuse(status, cause);
                // Closing on unread bytes would reset the connection, and lose the reply.
                let deadline = Instant::now() + PATIENCE;
                if let Ok(mut unread) = unread {
                    while read_more(&mut unread, &mut Vec::new(), deadline).is_ok() {}
                }
            }
        });
    }
}

impl Request {
    pub fn accept(self) {
        self.reply(Status::Ok, "OK");
    }

    pub fn refuse(self, status: Status, cause: &str) {
        terminal::note(format_args!(
            "refused a request: {}",
            Vec::from_iter(cause.lines().map(printable)).join("\n")
        ));
        self.reply(status, "Refused");
    }

    fn reply(mut self, status: Status, reason: &str) {
        let reply = format!(
            "HTTP/1.1 {} {reason}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
            status as u16
        );
        // The extension ignores the reply, and may be gone.
        let _ = self
            .stream
            .write_all(reply.as_bytes())
            .and_then(|()| self.stream.shutdown(Shutdown::Write));
    }
}

/// The body of an acceptable request.
fn read(stream: &mut TcpStream) -> std::result::Result<Vec<u8>, Refusal> {
    let (mut bytes, deadline) = (Vec::new(), Instant::now() + PATIENCE);
    let head_len = loop {
        match bytes.windows(4).position(|window| window == b"\r\n\r\n") {
            Some(end) => break end + 4,
            None if bytes.len() > MAX_HEAD_BYTES => {
                return Err((Status::TooLarge, "its headers are over 16 KiB"));
            }
            None => read_more(stream, &mut bytes, deadline)?,
        }
    };
    let body_len = check_head(&String::from_utf8_lossy(&bytes[..head_len]))?;
    while bytes.len() < head_len + body_len {
        read_more(stream, &mut bytes, deadline)?;
    }
    Ok(bytes[head_len..][..body_len].to_vec())
}

fn read_more(
    stream: &mut TcpStream,
    bytes: &mut Vec<u8>,
    deadline: Instant,
) -> std::result::Result<(), Refusal> {
    let mut piece = [0; 16 << 10];
    // A timeout of zero is an error, which is just what is wanted after the deadline.
    let timed = stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())));
    match timed.and_then(|()| stream.read(&mut piece)) {
        Ok(0) => Err((Status::BadRequest, "it ended early")),
        Ok(len) => {
            bytes.extend_from_slice(&piece[..len]);
            Ok(())
        }
        Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(()),
        Err(_) => Err((Status::Timeout, "it was not complete within 3 s")),
    }
}

/// The length of the body, if the request line and the headers are acceptable.
fn check_head(head: &str) -> std::result::Result<usize, Refusal> {
    let headers = |name: &'static str| {
        let all = head.lines().skip(1).filter_map(|line| line.split_once(':'));
        Vec::from_iter(
            all.filter(|(key, _)| key.eq_ignore_ascii_case(name))
                .map(|(_, value)| value.trim().to_lowercase()),
        )
    };
    let is_local = |host: &str| {
        let name = host
            .rsplit_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok())
            .map_or(host, |(name, _)| name);
        ["localhost", "127.0.0.1", "[::1]"].contains(&name)
    };
    let is_extension = |origin: &String| {
        origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
    };
    if !matches!(&headers("host")[..], [host] if is_local(host)) {
        Err((Status::Forbidden, "its `Host` is not this machine"))
    } else if !head.starts_with("POST ") {
        Err((Status::WrongMethod, "expected POST"))
    } else if !headers("origin").iter().all(is_extension) {
        Err((Status::Forbidden, "it comes from a web page, not from an extension"))
    } else if !matches!(&headers("content-type")[..], [it] if it.split(';').next().map(str::trim) == Some("application/json"))
    {
        Err((Status::WrongType, "expected application/json"))
    } else {
        match Vec::from_iter(headers("content-length").iter().map(|length| length.parse::<u128>()))
            [..]
        {
            [Ok(len)] if len <= MAX_BODY_BYTES as u128 => Ok(len as usize),
            [Ok(_)] => Err((Status::TooLarge, "the message is over 16 MiB")),
            _ => Err((Status::BadRequest, "expected one `Content-Length`")),
        }
    }
}
