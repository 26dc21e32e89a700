#!/bin/bash
# Makes inter.woff2, the type of the floor's and the office's pages. It is checked in. Other scripts use the device's fonts.
#
#   apt-get install fonts-inter-variable
#   pip install fonttools brotli
#
# The checked-in file came from Debian 12 (fonts-inter-variable 4.0~beta7+ds-1). Its licence is in OFL.txt.
set -euo pipefail
system_fonts=${1:-/usr/share/fonts}
made=$(dirname "$(realpath "$0")")/inter.woff2

fonttools varLib.instancer "$system_fonts/truetype/inter-vf/Inter-roman.var.ttf" wght=400:700 --output "$made"
# Latin, with Vietnamese, punctuation and arrows.
fonttools subset "$made" --unicodes='20-17F,1A0-1A1,1AF-1B0,1EA0-1EF9,2013-2026,2190-2193,2212,2713' \
    --layout-features=kern,tnum --name-IDs='*' --flavor=woff2 --output-file="$made"
