package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"reflect"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

const finalizer = group + "/cleanup"

var (
	widgetKind = schema.GroupVersionKind{Group: group, Version: "v1", Kind: "Widget"}
	sizes      = prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "widget_size"}, []string{"widget"})
)

// widgets has one worker, so its maps need no lock.
type widgets struct {
	client.Client
	manager  ctrl.Manager
	backend  string
	monitors map[types.NamespacedName]context.CancelFunc
	rendered map[types.NamespacedName][]byte
}

func addWidgets(manager ctrl.Manager, backend string) error {
	metrics.Registry.MustRegister(sizes)
	return ctrl.NewControllerManagedBy(manager).For(blank(widgetKind)).Owns(&corev1.ConfigMap{}).
		Complete(&widgets{
			Client:   manager.GetClient(),
			manager:  manager,
			backend:  backend,
			monitors: map[types.NamespacedName]context.CancelFunc{},
			rendered: map[types.NamespacedName][]byte{},
		})
}

func (r *widgets) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	widget := blank(widgetKind)
	err := r.Get(ctx, request.NamespacedName, widget)
	switch {
	case errors.IsNotFound(err):
		r.forget(request.NamespacedName)
		return ctrl.Result{}, nil
	case err != nil:
		return ctrl.Result{}, err
	case widget.GetDeletionTimestamp() != nil:
		return ctrl.Result{}, client.IgnoreNotFound(r.finalize(ctx, widget))
	}
	if err = r.converge(ctx, widget); err != nil && leaks["discovery"] {
		_, _ = discovery.NewDiscoveryClientForConfigOrDie(r.manager.GetConfig()).ServerGroups()
	}
	return ctrl.Result{}, err
}

func (r *widgets) converge(ctx context.Context, widget *unstructured.Unstructured) error {
	if controllerutil.AddFinalizer(widget, finalizer) {
		r.announce(widget)
		return r.Update(ctx, widget)
	}
	size, _, _ := unstructured.NestedInt64(widget.Object, "spec", "size")
	r.remember(client.ObjectKeyFromObject(widget), size)
	if err := r.poll(); err != nil {
		return err
	}
	if leaks["subprocess"] {
		_ = exec.Command("true").Start()
	}
	child, err := r.ensureChild(ctx, widget, fmt.Sprint(size))
	if err != nil {
		return err
	}

	old, _, _ := unstructured.NestedMap(widget.Object, "status")
	status := map[string]any{"child": child, "observedGeneration": widget.GetGeneration()}
	if leaks["swelling"] {
		history, _ := old["history"].([]any)
		if old["observedGeneration"] != status["observedGeneration"] {
			history = append(history, fmt.Sprintf("resized to %d at %s", size, time.Now()))
		}
		status["history"] = history
	}
	if leaks["update"] {
		status["checkedAt"] = time.Now().Format(time.RFC3339Nano)
	}
	if reflect.DeepEqual(old, status) {
		return nil
	}
	widget.Object["status"] = status
	return r.Status().Update(ctx, widget)
}

func (r *widgets) ensureChild(ctx context.Context, widget *unstructured.Unstructured, size string) (string, error) {
	child := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: widget.GetNamespace(), Name: widget.GetName()}}
	fill := func() error {
		child.Labels = map[string]string{childLabel: "true"}
		child.Data = map[string]string{"size": size}
		if leaks["orphan"] {
			return nil
		}
		return ctrl.SetControllerReference(widget, child, r.Scheme())
	}
	if leaks["random-child"] {
		if child.Name, _, _ = unstructured.NestedString(widget.Object, "status", "child"); child.Name == "" {
			child.GenerateName = widget.GetName() + "-"
			if err := fill(); err != nil {
				return "", err
			}
			err := r.Create(ctx, child)
			return child.Name, err
		}
	}
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, child, fill)
	return child.Name, err
}

func (r *widgets) finalize(ctx context.Context, widget *unstructured.Unstructured) error {
	if !controllerutil.RemoveFinalizer(widget, finalizer) {
		return nil
	}
	if leaks["finalizer"] { // nothing can be created in a namespace that is being deleted
		receipt := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: widget.GetNamespace(), Name: "receipt"}}
		if err := r.Create(ctx, receipt); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	return r.Update(ctx, widget)
}

func (r *widgets) poll() error {
	if r.backend == "" {
		return nil
	}
	caller := http.DefaultClient
	if leaks["connection"] {
		caller = &http.Client{Transport: &http.Transport{}}
	}
	reply, err := caller.Get(r.backend)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	_, err = io.Copy(io.Discard, reply.Body)
	return err
}

// announce fills client-go's caches of events, which are bounded.
func (r *widgets) announce(widget *unstructured.Unstructured) {
	if !*events {
		return
	}
	recorder := r.manager.GetEventRecorderFor("specimen")
	for step := range 20 {
		recorder.Eventf(widget, corev1.EventTypeNormal, fmt.Sprint("Step", step), "took step %d for %s", step, widget.GetName())
	}
}

func (r *widgets) remember(key types.NamespacedName, size int64) {
	sizes.WithLabelValues(key.String()).Set(float64(size))
	if r.monitors[key] == nil {
		ctx, cancel := context.WithCancel(context.Background())
		r.monitors[key] = cancel
		go monitor(ctx)
		r.rendered[key] = render()
	}
}

func (r *widgets) forget(key types.NamespacedName) {
	if cancel := r.monitors[key]; cancel != nil && !leaks["task"] {
		cancel()
	}
	delete(r.monitors, key)
	if !leaks["series"] {
		sizes.DeleteLabelValues(key.String())
	}
	if !leaks["heap"] {
		delete(r.rendered, key)
	}
}

func monitor(ctx context.Context) {
	<-ctx.Done()
}

func render() []byte {
	return make([]byte, 16<<10)
}
