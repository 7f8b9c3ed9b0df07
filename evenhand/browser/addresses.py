"""The addresses under which others reach a server."""

import ipaddress
import re
import socket
import sys
from urllib.parse import urlsplit

_VPN = re.compile(r"(?i)vpn|\btap|tun(\d|nel|\b)|wireguard|tailscale|zerotier|nordlynx|warp|forti|anyconnect|pangp")
_WIRELESS = re.compile(r"(?i)wi-?fi|wl|wireless")


def address_of(host: str, listener: socket.socket) -> str:
    """What to type into a browser. For a host that means every network, a note says what else to try."""
    bound, port = listener.getsockname()[:2]
    if not ipaddress.ip_address(bound).is_unspecified:
        return _url(host, port)
    found = [_url(each, port) for each in _of_this_machine(listener.family)]
    if not found:
        print(
            "Note: this machine is on no network, so nobody else can connect. Join one, and restart.", file=sys.stderr
        )
        return _url("localhost", port)
    if found[1:]:
        others = ", ".join(found[1:])
        print(f"Note: this machine is on several networks. If others cannot connect, try {others}", file=sys.stderr)
    return found[0]


def is_private_to_this_machine(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    return host in ("localhost", "::1", "0.0.0.0", "::") or host.startswith("127.")


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _of_this_machine(family: socket.AddressFamily) -> list[str]:
    """This machine's addresses, from its list of network adapters. The one most likely to work comes first."""
    import psutil

    working = {name: state.flags for name, state in psutil.net_if_stats().items() if state.isup}
    ranks = {}
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if name not in working or entry.family != family:
                continue
            address = ipaddress.ip_address(entry.address)
            if not address.is_loopback and not address.is_link_local:
                # Windows gives no flags. There a VPN shows by its name, or by having no hardware address.
                is_vpn = "pointopoint" in working[name] or entry.netmask == "255.255.255.255" or bool(_VPN.search(name))
                is_virtual = all(other.family != psutil.AF_LINK for other in entries)
                is_router = address.packed[-1] == 1  # as a laptop is to its own containers and virtual machines
                # Some VPNs pose as a further cable, such as "Ethernet 2", so Wi-Fi and short names come first.
                ranks[entry.address] = is_vpn, is_router, is_virtual, not _WIRELESS.match(name), len(name)
    return sorted(ranks, key=ranks.__getitem__)
