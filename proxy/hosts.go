package proxy

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
)

// A hostList holds patterns: HOST or *.DOMAIN, each with or without :PORT.
type hostList []struct{ name, port string }

func parseHosts(patterns []string) (hostList, error) {
	list := make(hostList, len(patterns))
	for i, pattern := range patterns {
		list[i].name, list[i].port = splitHost(pattern)
		name := strings.TrimPrefix(list[i].name, "*.")
		if name == "" || strings.ContainsAny(name, "/*@, ") || strings.Trim(list[i].port, "0123456789") != "" {
			return nil, fmt.Errorf("%q is not a host; write HOST, HOST:PORT or *.DOMAIN", pattern)
		}
	}
	return list, nil
}

func (l hostList) has(address string) bool {
	name, port := splitHost(address)
	for _, pattern := range l {
		domain, wild := strings.CutPrefix(pattern.name, "*")
		if (name == domain || wild && strings.HasSuffix(name, domain)) && (pattern.port == "" || pattern.port == port) {
			return true
		}
	}
	return false
}

func splitHost(address string) (name, port string) {
	name, port, err := net.SplitHostPort(address)
	if err != nil {
		name = strings.Trim(address, "[]")
	}
	return strings.TrimSuffix(strings.ToLower(name), "."), port
}

func defaultPort(scheme string) string {
	if scheme == "https" {
		return "443"
	}
	return "80"
}

func withPort(u *url.URL) string {
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPort(u.Scheme)))
}

// canonicalHost spells a host the same by whichever route it came.
func canonicalHost(scheme, host string) string {
	return strings.TrimSuffix(strings.ToLower(host), ":"+defaultPort(scheme))
}

func isLoopback(name string) bool {
	if name == "localhost" || strings.HasSuffix(name, ".localhost") {
		return true
	}
	ip, err := netip.ParseAddr(name)
	return err == nil && ip.IsLoopback()
}

// isOwnName reports whether name, or the address that it spells, is this machine's.
func isOwnName(name string) bool {
	if hostname, _ := os.Hostname(); isLoopback(name) || strings.EqualFold(name, hostname) {
		return true
	}
	ip := net.ParseIP(name)
	addresses, _ := net.InterfaceAddrs()
	return ip.IsUnspecified() || slices.ContainsFunc(addresses, func(address net.Addr) bool {
		network, ok := address.(*net.IPNet)
		return ok && network.IP.Equal(ip)
	})
}

// isPrivateName reports whether no stranger's DNS can answer for name.
func isPrivateName(name string) bool {
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	dot := strings.LastIndexByte(name, '.')
	return dot < 0 || slices.Contains([]string{"localhost", "local", "internal", "svc"}, name[dot+1:])
}
