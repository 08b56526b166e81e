# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Paths and helpers for the scripts that prepare and start guests.

# shellcheck source=tools/testing/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

VM=$TOP/tools/testing/vm
VM_BUILD=$BUILD/vm
ARM64_ROOT=$VM_BUILD/root-arm64
STOCK_DISK=$VM_BUILD/stock/root.img

PATH=$PATH:/usr/sbin:/sbin

# describe_kernel NAME: sets series, suite, arch and other from the list of kernels.
describe_kernel() {
	read -r _ series suite arch other < <(awk -v name="$1" '$1"" == name""' "$VM/kernels") ||
		die "there is no kernel '$1'" \
			"The kernels are: $(awk '!/^#/ { print $1 }' "$VM/kernels" | xargs)"
}

# debian SUITE[:ARCH] apt-get|apt-cache ARGUMENT...
debian() {
	local status=0

	"$TOP/scripts/apt-get-from" "$@" || status=$?
	[ $status -ne 3 ] || die "guests need a Debian host with a Debian mirror in its apt sources"
	return $status
}

# unpack PACKAGE ROOT: keeps ROOT's links from /lib and the like into /usr.
unpack() {
	dpkg-deb --fsys-tarfile "$1" | tar -x --keep-directory-symlink -C "$2"
}

# make_disk FOLDER IMAGE: makes an ext4 image of the folder, with room to spare.
make_disk() {
	mke2fs -q -t ext4 -O ^has_journal -d "$1" "$2" "$(($(du -sm "$1" | cut -f 1) + 300))M" >/dev/null
}

# guest_of SCENARIO: prints "stock" if that file has a line "# guest: stock", else "bare".
guest_of() {
	grep -qx '# guest: stock' "$1" && echo stock || echo bare
}
