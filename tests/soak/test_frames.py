import pytest

from caulk.soak.signals.frames import STANDARD, Frame, Ownership

CACHE = "/home/a.b/go/pkg/mod"
SITE = "/venv/lib/python3.11/site-packages"


@pytest.mark.parametrize(
    ("function", "file", "library"),
    [
        ("github.com/o/op/pkg.Run", "/workspace/pkg/run.go", ""),
        ("github.com/o/op/pkg.Run", "github.com/o/op/pkg/run.go", ""),
        ("sigs.k8s.io/jobset/pkg.Run", "/src/jobset/pkg/run.go", ""),
        ("github.com/Own/op/pkg.Run", f"{CACHE}/github.com/!own/op@v1.2.0/pkg/run.go", ""),
        ("github.com/o/api.Run", "github.com/o/api@v0.0.0-00010101000000-000000000000/a.go", ""),
        ("helm.sh/helm/v3/pkg.Load", f"{CACHE}/helm.sh/helm/v3@v3.9.0/pkg/a.go", "helm.sh/helm/v3"),
        ("github.com/Azure/sdk.New", "github.com/!azure/sdk@v1.0.0/a.go", "github.com/Azure/sdk"),
        ("github.com/l/lib/a.New", "/src/op/vendor/github.com/l/lib/a/a.go", "github.com/l/lib"),
        ("k8s.io/client-go/rest.New", "k8s.io/client-go@v0.0.0/rest/a.go", "k8s.io/client-go"),
        ("k8s.io/client-go/rest.New", "/src/staging/client-go/rest/a.go", "k8s.io/client-go"),
        ("slices.Grow[go.shape.github.com/o/op.T]", "/go/src/slices/slices.go", STANDARD),
        ("kopf._cogs.clients.api.request", f"{SITE}/kopf/_cogs/clients/api.py", "kopf"),
        ("aiohttp.client.get", f"{SITE}/aiohttp/client.py", "aiohttp"),
        ("caulk.cache.store.put", "/checkout/src/caulk/cache/store.py", "caulk"),
        ("json.decoder.decode", "/usr/lib64/python3.12/json/decoder.py", STANDARD),
        ("shop.handlers.keep", f"{SITE}/shop/handlers.py", ""),
        ("handlers.keep", "/app/handlers.py", ""),
    ],
)
def test_a_frame_is_the_operators_or_a_named_librarys(function, file, library):
    ownership = Ownership(["shop", f"{CACHE}/github.com/!own/op@v1.2.0/main.go"])
    assert ownership.library(Frame(function, file, 1)) == library
