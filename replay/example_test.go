package replay_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/trialtape/trialtape/cassettes"
	"github.com/trialtape/trialtape/proxy"
	"github.com/trialtape/trialtape/replay"
)

func ask(transport http.RoundTripper, address, question string) string {
	response, err := (&http.Client{Transport: transport}).Post(address, "application/json", strings.NewReader(question))
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return string(answer)
}

// Give either transport to an SDK as its HTTP client's.
func Example() {
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "run.cassette")
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "four") }))

	writer, err := cassettes.Create(path, cassettes.Info{}, cassettes.WriteOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("live:", ask(proxy.RoundTripper(proxy.NewRecorder(writer, nil)), model.URL, `{"ask": "two and two"}`))
	if err := writer.Close(); err != nil {
		log.Fatal(err)
	}
	model.Close()

	replayer, err := replay.Open(path, replay.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer replayer.Close()
	fmt.Println("replayed:", ask(replayer.Transport(), model.URL, `{"ask":"two and two"}`))
	fmt.Println("fault:", replayer.Summary().Err())

	ask(replayer.Transport(), model.URL, `{"ask":"two and three"}`)
	fmt.Println("miss:", replayer.Summary().Misses[0].First.Differences[0])
	// Output:
	// live: four
	// replayed: four
	// fault: <nil>
	// miss: ask: two and [-two-]{+three+}
}
