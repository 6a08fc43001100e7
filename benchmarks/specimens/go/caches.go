package main

import (
	"context"
	"net"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type remote struct {
	cache  cache.Cache
	client *http.Client
	stop   context.CancelFunc
}

// clusters keeps a cache for each kubeconfig Secret.
type clusters struct {
	manager ctrl.Manager
	remotes map[types.NamespacedName]*remote
}

func addClusters(manager ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(manager).For(&corev1.Secret{}).
		Complete(&clusters{manager, map[types.NamespacedName]*remote{}})
}

func (r *clusters) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	secret := &corev1.Secret{}
	err := r.manager.GetClient().Get(ctx, request.NamespacedName, secret)
	known := r.remotes[request.NamespacedName]
	switch {
	case err == nil && known == nil:
		if known, err = r.connect(secret.Data["kubeconfig"]); err == nil {
			r.remotes[request.NamespacedName] = known
		}
	case errors.IsNotFound(err) && known != nil:
		if !leaks["remote-watch"] {
			known.stop()
			utilnet.CloseIdleConnectionsFor(known.client.Transport)
		}
		if !leaks["remote-cache"] {
			delete(r.remotes, request.NamespacedName)
		}
	}
	return ctrl.Result{}, client.IgnoreNotFound(err)
}

func (r *clusters) connect(kubeconfig []byte) (*remote, error) {
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	if err != nil {
		return nil, err
	}
	config.Dial = (&net.Dialer{}).DialContext // for a transport of its own
	caller, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	objects, err := cache.New(config, cache.Options{HTTPClient: caller, Mapper: r.manager.GetRESTMapper()})
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	if _, err := objects.GetInformer(ctx, &rbacv1.ClusterRole{}); err != nil {
		stop()
		return nil, err
	}
	go objects.Start(ctx)
	return &remote{objects, caller, stop}, nil
}

var crdKind = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}

// kinds keeps an informer for each CRD but its own.
type kinds struct {
	client.Client
	dynamic dynamic.Interface
	stops   map[string]chan struct{}
}

func addKinds(manager ctrl.Manager) error {
	caller := dynamic.NewForConfigOrDie(manager.GetConfig())
	return ctrl.NewControllerManagedBy(manager).For(blank(crdKind)).
		Complete(&kinds{manager.GetClient(), caller, map[string]chan struct{}{}})
}

func (r *kinds) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	crd := blank(crdKind)
	err := r.Get(ctx, request.NamespacedName, crd)
	stop := r.stops[request.Name]
	stored, _, _ := unstructured.NestedStringSlice(crd.Object, "status", "storedVersions")
	resource := schema.ParseGroupResource(request.Name)
	switch {
	case err == nil && stop == nil && resource.Group != group && len(stored) > 0:
		stop = make(chan struct{})
		r.stops[request.Name] = stop
		informer := dynamicinformer.NewFilteredDynamicInformer(r.dynamic, resource.WithVersion(stored[0]), "", 0, nil, nil)
		go informer.Informer().Run(stop)
	case errors.IsNotFound(err) && stop != nil:
		if !leaks["crd-watch"] {
			close(stop)
		}
		delete(r.stops, request.Name)
	}
	return ctrl.Result{}, client.IgnoreNotFound(err)
}
