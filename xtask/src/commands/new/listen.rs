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

/// The HTTP statuses that we reply with.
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

/// The status for a request that we turn away, and what is wrong with it.
type Refusal = (Status, &'static str);

/// Listens on one port of this machine.
pub struct Listener {
    sockets: Vec<TcpListener>,
    pub address: SocketAddr,
}

/// A well-formed request that waits for its reply.
pub struct Request {
    stream: TcpStream,
    pub body: Vec<u8>,
}

impl Listener {
    /// Listens on the first of `ports` that is free, on loopback only.
    pub fn bind(ports: &[u16]) -> Result<Listener> {
        let mut last_error = io::Error::from(io::ErrorKind::InvalidInput);
        for &port in ports {
            match Listener::bind_both(port) {
                Ok(listener) => return Ok(listener),
                Err(error) => last_error = error,
            }
        }
        let ports: Vec<String> = ports.iter().map(u16::to_string).collect();
        Err(last_error).context(format_args!("cannot listen on port {}", ports.join(", ")))
    }

    /// Listens with IPv4 and IPv6, since the extension posts to `localhost`, which may mean either.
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

/// Accepts connections for ever, and sends each well-formed request to `sender`.
fn serve(socket: &TcpListener, sender: SyncSender<Request>) {
    // Each open connection holds a reference, so the references count them.
    let sender = Arc::new(sender);
    for stream in socket.incoming().flatten() {
        if Arc::strong_count(&sender) <= MAX_CONNECTIONS {
            let sender = sender.clone();
            thread::spawn(move || handle(stream, &sender));
        }
    }
}

/// Reads the request on one connection, and passes it to `sender` or refuses it.
fn handle(mut stream: TcpStream, sender: &SyncSender<Request>) {
    let (status, cause) = match read(&mut stream) {
        Ok(body) => {
            let _ = sender.send(Request { stream, body });
            return;
        }
        Err(refusal) => refusal,
    };
    let unread = stream.try_clone();
    Request { stream, body: Vec::new() }.refuse(status, cause);

    // Closing on unread bytes would reset the connection, and lose the reply.
    let deadline = Instant::now() + PATIENCE;
    if let Ok(mut unread) = unread {
        while read_more(&mut unread, &mut Vec::new(), deadline).is_ok() {}
    }
}

impl Request {
    /// Replies that all is well.
    pub fn accept(self) {
        self.reply(Status::Ok, "OK");
    }

    /// Replies with an error, and tells the user its `cause`.
    pub fn refuse(self, status: Status, cause: &str) {
        let lines: Vec<String> = cause.lines().map(printable).collect();
        terminal::note(format_args!("refused a request: {}", lines.join("\n")));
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
fn read(stream: &mut TcpStream) -> Result<Vec<u8>, Refusal> {
    let deadline = Instant::now() + PATIENCE;
    let mut bytes = Vec::new();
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

/// Adds what comes next on `stream` to `bytes`, and waits for it until the `deadline` at most.
fn read_more(
    stream: &mut TcpStream,
    bytes: &mut Vec<u8>,
    deadline: Instant,
) -> Result<(), Refusal> {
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
fn check_head(head: &str) -> Result<usize, Refusal> {
    if !matches!(&headers(head, "host")[..], [host] if is_this_machine(host)) {
        return Err((Status::Forbidden, "its `Host` is not this machine"));
    }
    if !head.starts_with("POST ") {
        return Err((Status::WrongMethod, "expected POST"));
    }
    if !headers(head, "origin").iter().all(|origin| is_extension(origin)) {
        return Err((Status::Forbidden, "it comes from a web page, not from an extension"));
    }
    if !matches!(&headers(head, "content-type")[..], [kind] if is_json(kind)) {
        return Err((Status::WrongType, "expected application/json"));
    }

    let lengths: Vec<Option<u128>> =
        headers(head, "content-length").iter().map(|length| length.parse().ok()).collect();
    match lengths[..] {
        [Some(len)] if len <= MAX_BODY_BYTES as u128 => Ok(len as usize),
        [Some(_)] => Err((Status::TooLarge, "the message is over 16 MiB")),
        _ => Err((Status::BadRequest, "expected one `Content-Length`")),
    }
}

/// The values of all headers of this `name`, in lower case.
fn headers(head: &str, name: &str) -> Vec<String> {
    let all = head.lines().skip(1).filter_map(|line| line.split_once(':'));
    all.filter(|(key, _)| key.eq_ignore_ascii_case(name))
        .map(|(_, value)| value.trim().to_lowercase())
        .collect()
}

fn is_this_machine(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    ["localhost", "127.0.0.1", "[::1]"].contains(&name)
}

/// Whether an `origin` is like `chrome-extension://ID` or `moz-extension://ID`.
fn is_extension(origin: &str) -> bool {
    origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
}

fn is_json(content_type: &str) -> bool {
    content_type.split(';').next().map(str::trim) == Some("application/json")
}
