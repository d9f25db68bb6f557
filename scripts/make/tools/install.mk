# Installing, and the tarball; docs/installing.md explains them.
PREFIX ?= /usr/local
VERSION = $(shell sed -n 's/.*define WEFT_VERSION "\(.*\)"/\1/p' harness/weft.h)
INSTALL_BUILD := $(BUILD)/install
INSTALL_SCRIPT = CC=$(call quote,$(CC)) scripts/install.sh $(INSTALL_BUILD) $(VERSION) \
    $(call quote,$(PREFIX)) $(call quote,$(DESTDIR))
TARBALL = $(BUILD)/weft-$(VERSION).tar.gz

.PHONY: installable install uninstall dist file-lists test-install test-fresh

# A build of its own: the objects go into shared libraries, and must not know the source tree.
installable: | $(AFTER_DEPS) ## Only build what `make install` copies
	@$(MAKE) --no-print-directory BUILD=$(INSTALL_BUILD) SOURCE_DIR= CACHE_DIR= \
	    CFLAGS=$(call quote,$(CFLAGS) -fPIC -fno-semantic-interposition) \
	    $(INSTALL_BUILD)/weft $(INSTALL_BUILD)/libweft.so

link_shared = $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--no-undefined,-soname,$(@F).$(basename $(VERSION)) \
    $(filter %.o %.so,$^) -Wl,--as-needed $(1) -o $@
$(BUILD)/libweft_golden.so: $(call objects,$(GOLDEN_SOURCES)) $(BUILD)/sources.txt harness/weft.h
	@$(call link_shared,-lm -pthread)
$(BUILD)/libweft.so: $(call objects,$(filter-out harness/cli/%,$(HARNESS_SOURCES))) $(BUILD)/libweft_golden.so
	@$(call link_shared,$(LIBRARIES) -Xlinker -rpath -Xlinker '$$ORIGIN')

install: installable ## Install weft, the RTL and the libraries [PREFIX=/usr/local] [DESTDIR=folder]
	@$(INSTALL_SCRIPT)

uninstall: ## Remove what `make install` put there [PREFIX=/usr/local] [DESTDIR=folder]
	@$(INSTALL_SCRIPT) remove

dist: ## Pack the files that git tracks into build/weft-VERSION.tar.gz
	@test -e .git || { echo '`make dist` needs a git clone' >&2; exit 2; }
	@mkdir -p $(BUILD)
	@git ls-files -z >$(TARBALL).list
	@tar --create --null --files-from $(TARBALL).list --transform 's|^|weft-$(VERSION)/|' \
	    --owner 0 --group 0 --numeric-owner --mode u+w,go=u,go-w --mtime @$$(git log -1 --format=%ct) \
	    --use-compress-program 'gzip -n' --file $(TARBALL).part
	@rm $(TARBALL).list && mv $(TARBALL).part $(TARBALL) && echo $(TARBALL)

file-lists: ## Regenerate rtl/weft.f and rtl/weft.core, after a file of the RTL came or went
	scripts/list_rtl.sh f $(VERSION) >rtl/weft.f
	scripts/list_rtl.sh core $(VERSION) >rtl/weft.core

test-install: dist $(BUILD)/venv/fusesoc/ready ## Install from the tarball, remove the sources, and use it all; installs FuseSoC
	@scripts/install_packages.sh pkg-config
	tests/install/test_install.sh $(TARBALL) $(BUILD)/venv/fusesoc/bin

test-fresh: ## Run the README's two commands in a bare Debian 12; needs root [SUITE=...] [DATA=folder] [MIRROR=url] [KEEP=1]
	@scripts/install_packages.sh debootstrap debian-archive-keyring
	@mkdir -p $(BUILD)/fresh
	@$$([ "$$(id -u)" -eq 0 ] || echo sudo) env \
	    $(foreach name,MIRROR KEEP SUITE DATA TEST_JOBS http_proxy https_proxy,$(name)=$(call quote,$($(name)))) \
	    tests/install/test_fresh.sh $(BUILD)/fresh
