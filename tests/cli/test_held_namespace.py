"""Commands, while a new namespace waits for a rejected provider."""

from tests.engine.test_providers import PROD, provider
from tests.support.manifests import vpc


def test_get_names_the_rejected_source_and_applying_its_correction_ends_the_wait(konverge, site, project):
    site.upload(provider("prod", defualt=True), key="manifests/shop/providers.yaml")
    site.apply(vpc(), key="manifests/shop/net.yaml")
    assert "manifests/shop/providers.yaml" in konverge("get").err
    project("providers.yaml", provider("prod", default=True))
    project("net.yaml", vpc())
    konverge("apply", ".", "--wait", "--yes")
    assert (site.vpcs(), len(site.vpcs(account=PROD))) == ([], 1)
