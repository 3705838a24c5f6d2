"""The address to give other people, which is not always the one in the browser's bar."""

import ipaddress
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.http import HttpRequest

_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun")


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def shareable_url(request: HttpRequest, path: str) -> str:
    if settings.SITE_URL:
        return f"{settings.SITE_URL}{path}"
    if settings.NETWORK_URL and is_loopback(request.build_absolute_uri(path)):
        return f"{settings.NETWORK_URL}{path}"
    return request.build_absolute_uri(path)


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest for a home network first. Sends no packet."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS), ipaddress.ip_address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    ranked = sorted(
        (virtual, not ip.is_private, not str(ip).startswith("192.168."), str(ip))
        for virtual, ip in found
        if not ip.is_loopback and not ip.is_link_local
    )
    return [address for *_rank, address in ranked]
