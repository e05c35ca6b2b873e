"""REDIS_URL, which is written as for redis-py, in the form that Celery needs."""

from urllib.parse import SplitResult, parse_qsl, quote, urlencode, urlsplit


def for_celery(redis_url: str) -> str:
    url = urlsplit(redis_url)
    if url.scheme == "unix":
        return _through_socket(url)
    if url.scheme == "rediss":
        return _verified(url)
    return redis_url


def _through_socket(url: SplitResult) -> str:
    options = dict(parse_qsl(url.query))
    login = url.netloc
    if "password" in options:
        login = f"{quote(options.get('username', ''), safe='')}:{quote(options['password'], safe='')}@"
    return f"redis+socket://{login}{url.path}?{urlencode({'virtual_host': options.get('db', '0')})}"


def _verified(url: SplitResult) -> str:
    """Celery checks no certificate unless told to, nor when it is told in words that it does not know."""
    options = dict(parse_qsl(url.query))
    if options.get("ssl_cert_reqs") not in ("none", "CERT_NONE"):
        options = {"ssl_check_hostname": "true"} | options | {"ssl_cert_reqs": "required"}
    return url._replace(query=urlencode(options)).geturl()
