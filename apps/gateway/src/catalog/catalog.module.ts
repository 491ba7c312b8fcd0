import { Module } from '@nestjs/common';
import { KINDS } from '#catalog/kinds';
import { ToolboxModule } from '#runtime/toolbox.module';
import { CatalogStore } from '#store/catalog/catalog-store';
import { CatalogEditor } from './catalog-editor.js';
import { definitionsController } from './definitions.controller.js';
import { DefinitionsService } from './definitions.service.js';
import { OfferingsService } from './offerings.service.js';
import { ReleasesController } from './releases.controller.js';
import { ReleasesService } from './releases.service.js';
import { TargetsController } from './targets.controller.js';
import { WorkspaceController } from './workspace.controller.js';
import { WorkspaceService } from './workspace.service.js';

@Module({
  imports: [ToolboxModule],
  controllers: [...KINDS.map(definitionsController), TargetsController, ReleasesController, WorkspaceController],
  providers: [CatalogStore, CatalogEditor, DefinitionsService, ReleasesService, OfferingsService, WorkspaceService],
})
export class CatalogModule {}
