# `make ORDERER=champion` builds build/engine, and TRACE=1 makes it print a trace. PYTHON must have the workbench installed.
ORDERER ?= modern
PYTHON ?= python3
BUILD ?= build
EXE ?= $(BUILD)/engine
CXXFLAGS ?= -O3 -march=native

.PHONY: engine
engine:
	$(PYTHON) -m workbench.porting.host $(BUILD)
	$(PYTHON) -m workbench export $(ORDERER) --to cpp --code --out $(BUILD)/order.hpp
	$(CXX) -std=c++20 -Wall -Wextra $(CXXFLAGS) $(if $(filter 1,$(TRACE)),-DPRINT_TRACE) -pthread -I $(BUILD) main.cpp -o $(EXE)
