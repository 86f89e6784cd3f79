#!/bin/sh
# Makes a git repository of the example shop in a temporary folder, and prints its path.
set -eu

shop=$(mktemp -d)
cp -R "$(dirname "$0")/shop/." "$shop"
cd "$shop"
git -c init.defaultBranch=main init -q
# The guides make commits, also on a machine where git has no user yet.
git config user.name "Example"
git config user.email "example@example.com"
git add -A
git commit -qm "Open the shop"
echo "$shop"
