-- A tenant's catalog, as suffixes of its hash. catalog/keys.ts says what each holds.
local CATALOG_SUFFIXES = {
  ':catalog:drafts',
  ':catalog:touched',
  ':catalog:undo',
  ':catalog:releases',
  ':catalog:parents',
  ':catalog:published',
  ':catalog:permissions',
  ':catalog:applied',
  ':catalog:uploads',
}

local function catalogKey(head, name)
  return head .. ':catalog:' .. name
end
