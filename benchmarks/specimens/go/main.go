// A specimen for the soak tester: an ordinary controller-runtime operator with a switch per leak.
//
// A Widget gets a ConfigMap, a metric and a monitor. Each Secret labelled as a cluster gets a cache
// of that cluster's roles, and each foreign CRD a cache of its objects.
package main

import (
	"flag"
	"log"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

const (
	group        = "specimen.example.com"
	childLabel   = group + "/child"
	clusterLabel = group + "/cluster"
)

var switches = []string{
	"connection", "crd-watch", "discovery", "finalizer", "heap", "orphan", "random-child",
	"remote-cache", "remote-watch", "series", "subprocess", "swelling", "task", "unfiltered", "update",
}

// leaks holds the switches that are on.
var leaks = map[string]bool{}

var events = flag.Bool("events", false, "record twenty events about each new Widget, which is no leak")

func main() {
	backend := flag.String("backend", "", "a URL to poll at every reconcile")
	pprof := flag.String("pprof", "127.0.0.1:0", "where to serve pprof, or 0 for nowhere")
	flag.Func("leak", "one of "+strings.Join(switches, ", "), func(name string) error {
		if !slices.Contains(switches, name) {
			return flag.ErrHelp
		}
		leaks[name] = true
		return nil
	})
	flag.Parse()
	ctrl.SetLogger(zap.New())

	selected := map[client.Object]cache.ByObject{&corev1.Secret{}: labelled(clusterLabel)}
	if !leaks["unfiltered"] {
		selected[&corev1.ConfigMap{}] = labelled(childLabel)
	}
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Cache:            cache.Options{ByObject: selected},
		Client:           client.Options{Cache: &client.CacheOptions{Unstructured: true}},
		Metrics:          metricsserver.Options{BindAddress: "127.0.0.1:0"},
		PprofBindAddress: *pprof,
	})
	must(err)
	must(addWidgets(manager, *backend))
	must(addClusters(manager))
	must(addKinds(manager))
	must(manager.Start(ctrl.SetupSignalHandler()))
}

func labelled(key string) cache.ByObject {
	return cache.ByObject{Label: labels.SelectorFromSet(labels.Set{key: "true"})}
}

func blank(kind schema.GroupVersionKind) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	return object
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
