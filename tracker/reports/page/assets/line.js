// The line to the host: the link's secret, and a socket that comes back by itself.

const SECRET = "tracker link";
const SILENCE_MS = 7000; // the host sends something every two seconds
const RETRY_MS = 1000;

// A tab keeps its own link, so that two players can share a browser. A new tab gets the
// last link that worked. A browser that forbids storage needs the link at each visit.
function inStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

// Takes the secret out of the address bar.
function takeSecret() {
  const given = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  if (given) inStorage(() => sessionStorage.setItem(SECRET, given));
  return given || inStorage(() => sessionStorage[SECRET] ?? localStorage[SECRET]);
}

class Line {
  // `hear` gets each message, and `lost` is called whenever the host is out of touch.
  constructor(secret, hear, lost) {
    Object.assign(this, { secret, hear, lost });
    this.connect();
    // After a sleep this runs at once, and finds that nothing has been heard.
    this.watch = setInterval(() => this.check(), RETRY_MS);
  }

  connect() {
    const address = new URL("seat", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    socket.onopen = () => socket.send(this.secret);
    socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    socket.onclose = () => this.lost();
    this.socket = socket;
    this.heard = Date.now();
  }

  hangUp() {
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
  }

  check() {
    const isOpen = this.socket.readyState <= WebSocket.OPEN;
    if (isOpen && Date.now() - this.heard < SILENCE_MS) return;
    this.hangUp();
    this.lost();
    this.connect();
  }

  receive(message) {
    this.heard = Date.now();
    if (message.frame && !this.hasWorked) {
      this.hasWorked = true;
      inStorage(() => localStorage.setItem(SECRET, this.secret));
    }
    if (message.ended) {
      clearInterval(this.watch);
      this.hangUp();
    }
    this.hear(message);
  }

  send(tap) {
    this.socket.send(JSON.stringify(tap));
  }
}
