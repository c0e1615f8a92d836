<View>
  <Header size="5" value="Mark every mention. Join the mentions of one entity with relations."/>
  <Labels name="mention" toName="text">
    <Label value="Mention" background="#2f7ed8" hotkey="m"/>
  </Labels>
  <Relations>
    <Relation value="corefers"/>
  </Relations>
  <View style="line-height: 2.6">
    <Text name="text" value="$text"/>
  </View>
</View>
