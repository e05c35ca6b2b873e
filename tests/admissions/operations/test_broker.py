import ssl

import pytest
from kombu import Connection

from admissions.jobs import folder_transport
from admissions.jobs.redis_url import for_celery

VERIFIED = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}


@pytest.mark.parametrize(
    ("query", "options"),
    [
        ("", VERIFIED),
        ("?ssl_cert_reqs=Required", VERIFIED),
        ("?ssl_ca_certs=/ca.pem", VERIFIED | {"ssl_ca_certs": "/ca.pem"}),
        ("?ssl_cert_reqs=none", {"ssl_cert_reqs": ssl.CERT_NONE}),
    ],
)
def test_tls_is_verified_unless_that_is_turned_off(query, options):
    assert Connection(for_celery(f"rediss://127.0.0.1/0{query}")).ssl == options


@pytest.mark.parametrize("url", ["unix://:p%40ss@/redis.sock?db=2", "unix:///redis.sock?db=2&password=p%40ss"])
def test_a_socket_keeps_its_password_and_database(url):
    assert for_celery(url) == "redis+socket://:p%40ss@/redis.sock?virtual_host=2"


def test_a_message_that_cannot_be_written_leaves_no_file(tmp_path):
    folders = dict.fromkeys(("data_folder_in", "data_folder_out", "control_folder"), str(tmp_path))
    with Connection(transport=folder_transport.Transport, transport_options=folders) as broker:
        with pytest.raises(TypeError):
            broker.default_channel._put("jobs", {"body": object()})
        assert list(tmp_path.iterdir()) == []
