package main

import (
	"bytes"
	"context"
	"encoding/json"
	"hash/crc32"
	"strconv"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type reconciler struct {
	client.Client
	act    func(context.Context, *Widget) error
	passes atomic.Int64
}

func (r *reconciler) Reconcile(ctx context.Context, widget *Widget) (ctrl.Result, error) {
	defer r.passes.Add(1)
	before := widget.DeepCopy()
	if err := r.act(ctx, widget); err != nil {
		return ctrl.Result{}, err
	}
	widget.Status.Message = widget.Spec.Message
	widget.Status.ObservedGeneration = widget.Generation
	meta.SetStatusCondition(&widget.Status.Conditions, metav1.Condition{
		Type:               "Ready",
		Status:             metav1.ConditionTrue,
		Reason:             "Reconciled",
		ObservedGeneration: widget.Generation,
	})
	if equality.Semantic.DeepEqual(before.Status, widget.Status) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, client.IgnoreNotFound(r.Status().Patch(ctx, widget, client.MergeFrom(before)))
}

func (r *reconciler) makeChild(ctx context.Context, widget *Widget) error {
	if !widget.Spec.Child {
		return nil
	}
	child := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: widget.Name, Namespace: widget.Namespace},
	}
	_, err := ctrl.CreateOrUpdate(ctx, r.Client, child, func() error {
		child.Labels = labels.Merge(child.Labels, ours)
		child.Data = map[string]string{"message": widget.Spec.Message}
		return ctrl.SetControllerReference(widget, child, r.Scheme())
	})
	return err
}

// readPods counts the pods or, when told to, reads them all. It makes no copy of the cache.
func (r *reconciler) readPods(ctx context.Context, widget *Widget) error {
	var pods corev1.PodList
	if err := r.List(ctx, &pods, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	found := len(pods.Items)
	if widget.Spec.Message != "count" {
		found = 0
		for i := range pods.Items {
			sum, err := checksum(&pods.Items[i])
			if err != nil {
				return err
			}
			found += int(sum)
		}
	}
	widget.Status.Found = strconv.Itoa(found)
	return nil
}

// checksum agrees with checksum.py.
func checksum(pod *corev1.Pod) (uint32, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(pod)
	if err != nil {
		return 0, err
	}
	delete(fields, "apiVersion")
	delete(fields, "kind")
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(fields); err != nil {
		return 0, err
	}
	return crc32.ChecksumIEEE(bytes.TrimSpace(text.Bytes())), nil
}
