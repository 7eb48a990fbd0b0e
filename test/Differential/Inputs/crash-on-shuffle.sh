#!/bin/sh
# A launcher that fails on a module.ll that has a shufflevector.
! grep shufflevector module.ll
