// The benchmarks' operators on controller-runtime, tuned as its users tune it.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"go.uber.org/zap/zapcore"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const workers = 10

var ours = labels.Set{"app.kubernetes.io/managed-by": "widgets"}

func main() {
	work := flag.String("work", "children", "children or watches")
	probes := flag.String("health-probe-bind-address", "", "where to serve probes")
	namespace := flag.String("namespace", "", "the only one to watch")
	flag.Parse()
	ctrl.SetLogger(zap.New(zap.Level(zapcore.WarnLevel)))
	if err := run(*work, *probes, *namespace); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(work, probes, namespace string) error {
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	config.QPS = -1
	addWidgets(scheme.Scheme)
	caching := cache.Options{DefaultTransform: cache.TransformStripManagedFields()}
	if namespace != "" {
		caching.DefaultNamespaces = map[string]cache.Config{namespace: {}}
	}
	if work == "children" {
		caching.ByObject = map[client.Object]cache.ByObject{
			&corev1.ConfigMap{}: {Label: ours.AsSelector()},
		}
	}
	manager, err := ctrl.NewManager(config, ctrl.Options{
		Cache:                  caching,
		HealthProbeBindAddress: probes,
		Metrics:                metrics.Options{BindAddress: "0"},
	})
	if err != nil {
		return err
	}
	if err := manager.AddReadyzCheck("readyz", healthz.Ping); err != nil {
		return err
	}

	widgets := &reconciler{Client: manager.GetClient()}
	builder := ctrl.NewControllerManagedBy(manager).
		For(&Widget{}).
		WithOptions(controller.Options{MaxConcurrentReconciles: workers})
	switch work {
	case "children":
		widgets.act = widgets.makeChild
		builder.Owns(&corev1.ConfigMap{})
	case "watches":
		widgets.act = widgets.readPods
		builder.Watches(&corev1.Pod{}, handler.Funcs{})
	default:
		return fmt.Errorf("no such work: %s", work)
	}
	if err := builder.Complete(reconcile.AsReconciler(widgets.Client, widgets)); err != nil {
		return err
	}
	go report(widgets)
	return manager.Start(ctrl.SetupSignalHandler())
}

// report answers SIGUSR1 as reporting.py does.
func report(widgets *reconciler) {
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, syscall.SIGUSR1)
	for range asked {
		fmt.Printf("benchmark report: {\"passes\": %d, \"lightkube\": false}\n", widgets.passes.Load())
	}
}
