<PAMDataset>
  <PAMRasterBand band="1">
    <Metadata>
      <MDI key="STATISTICS_MAXIMUM">241</MDI>
      <MDI key="STATISTICS_MEAN">93.813588888889</MDI>
      <MDI key="STATISTICS_MINIMUM">48</MDI>
      <MDI key="STATISTICS_STDDEV">26.021250627727</MDI>
      <MDI key="STATISTICS_VALID_PERCENT">100</MDI>
    </Metadata>
  </PAMRasterBand>
</PAMDataset>
