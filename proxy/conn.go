package proxy

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"net"
	"sync"
)

// A bufferedConn gives back bytes that were read ahead.
type bufferedConn struct {
	net.Conn
	unread []byte
}

func withUnread(conn net.Conn, reader *bufio.Reader) net.Conn {
	ahead, _ := reader.Peek(reader.Buffered())
	return &bufferedConn{conn, bytes.Clone(ahead)}
}

func (c *bufferedConn) Read(p []byte) (int, error) {
	if len(c.unread) == 0 {
		return c.Conn.Read(p)
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

func (c *bufferedConn) CloseWrite() error { return closeWrite(c.Conn) }

func closeWrite(conn net.Conn) error {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return conn.Close()
}

// An arrival is what a connection says of the calls that it carries.
type arrival struct {
	trial        string // that its port is pinned to
	scheme, host string // of its tunnel
}

type arrivalKey struct{}

type tunnelConn struct {
	bufferedConn
	arrival arrival
}

func tunnelOf(conn net.Conn) *tunnelConn {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	tunnel, _ := conn.(*tunnelConn)
	return tunnel
}

// A handOver is a listener for connections that are open already.
type handOver struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func newHandOver() *handOver {
	return &handOver{conns: make(chan net.Conn), closed: make(chan struct{})}
}

func (l *handOver) give(conn net.Conn) {
	select {
	case l.conns <- conn:
	case <-l.closed:
		_ = conn.Close()
	}
}

func (l *handOver) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *handOver) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (l *handOver) Addr() net.Addr { return &net.TCPAddr{} }
