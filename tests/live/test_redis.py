"""The ways to reach Redis, and sharing one of its databases."""

import time

import pytest
import redis
import requests
from celery import Celery

from tests.support.site import FILES, LEASE_SECONDS, WELL, Site
from tests.support.stack import Seatwise, free_port, listening, make_certificate, running, wait_for

pytestmark = pytest.mark.live
BROKER_ANSWERS = """
from admissions.web.views.health import health
import json
print(json.loads(health(None).content)["broker"])
"""
SEND = """
from admissions.jobs import broker
try:
    broker.send(1)
    print("sent")
except Exception as error:
    print(error)
"""


def test_redis_on_a_socket(campus, services, published):
    campus.environment["REDIS_URL"] = f"unix://{services.redis_socket}?db=3"
    with Site(campus, published).serving() as site, redis.Redis.from_url(services.redis_url) as client:
        site.previewed(FILES.choices.head(50))
        assert "3" in {connection["db"] for connection in client.client_list()}


def test_a_redis_that_answers_but_takes_no_tasks_is_not_well(site, services):
    with redis.Redis.from_url(services.redis_url) as client:
        client.config_set("maxmemory", 1)
        try:
            wait_for(lambda: not site.health()["worker"], 3 * LEASE_SECONDS)
        finally:
            client.config_set("maxmemory", 0)
    site.wait_until_well()


def test_a_database_shared_with_another_application_and_another_installation(campus, services, published, tmp_path):
    neighbour = Seatwise(tmp_path / "neighbour", **services.environment())
    Site(neighbour, published)
    with redis.Redis.from_url(services.redis_url) as client, Celery(broker=services.redis_url) as other_application:
        client.flushdb()
        other_application.send_task("mail.send")
        others_keys = set(client.keys())
        neighbour.evaluate(SEND)
        [neighbours_queue] = set(client.keys()) - others_keys

        with Site(campus, published).serving() as site:
            site.previewed(FILES.choices.head(50))
            assert all(key.startswith(b"seatwise:") for key in set(client.keys()) - others_keys)
        assert (client.llen("celery"), client.llen(neighbours_queue)) == (1, 1)


@pytest.fixture
def tls_redis(request, tmp_path):
    """Its URL and its certificate, which is for the address in an indirect parameter."""
    certificate, key = make_certificate(tmp_path, getattr(request, "param", "127.0.0.1"))
    port = free_port()
    tls = ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]
    with running("redis-server", "--bind", "127.0.0.1", "--port", 0, "--save", "", "--dir", tmp_path, *tls):
        wait_for(lambda: listening(port))
        yield f"rediss://127.0.0.1:{port}/0", certificate


def test_tls_with_a_certificate_that_is_trusted(campus, published, tls_redis):
    url, certificate = tls_redis
    campus.environment["REDIS_URL"] = f"{url}?ssl_ca_certs={certificate}"
    with Site(campus, published).serving() as site:
        site.previewed(FILES.choices.head(50))
        assert site.health() == WELL


def test_tls_with_a_certificate_that_is_not_trusted(embedded, tls_redis):
    url, _certificate = tls_redis
    embedded.environment["REDIS_URL"] = url
    with embedded.serving():
        wait_for(lambda: "certificate verify failed" in embedded.log)
        time.sleep(2)
        assert requests.get(f"{embedded.url}/health/").json() == WELL | {"worker": False, "broker": False}
    assert "certificate verify failed" in embedded.evaluate(SEND)
    embedded.environment["REDIS_URL"] = f"{url}?ssl_cert_reqs=none"
    assert embedded.evaluate(SEND + BROKER_ANSWERS).split() == ["sent", "True"]


@pytest.mark.parametrize("tls_redis", ["127.0.0.2"], indirect=True)
def test_tls_with_a_trusted_certificate_for_another_host(embedded, tls_redis):
    url, certificate = tls_redis
    embedded.run("migrate")
    embedded.environment["REDIS_URL"] = f"{url}?ssl_ca_certs={certificate}"
    assert "mismatch" in embedded.evaluate(SEND)
