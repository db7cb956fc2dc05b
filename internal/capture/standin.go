package capture

import (
	"io"
	"maps"
	"net/http"
	"strconv"
)

// indexHeader tells the stand-in which of several identical requests this is.
const indexHeader = "X-Capture-Index"

// StandIn answers a [Client] that has Hints set with the capture's responses.
func (c *Capture) StandIn() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body)
		index, err := strconv.Atoi(r.Header.Get(indexHeader))
		if err != nil || index < 0 || index >= len(c.Exchanges) || size == 0 {
			http.Error(w, "not a request of the capture", http.StatusBadRequest)
			return
		}
		response := c.Exchanges[index].Response
		maps.Copy(w.Header(), response.Header)
		w.WriteHeader(response.Status)
		_, _ = w.Write(response.Body)
	})
}
